import type { EngineOptions } from "@leftoff/shared";

/** What the commands need from the other bundles of the build. */
export interface Runtime {
  engineOptions: EngineOptions;
  loadPicker(): Promise<typeof import("./picker/pick")>;
  loadMcpServer(): Promise<typeof import("./mcp/server")>;
}
