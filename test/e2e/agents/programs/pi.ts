import { chatCompletions } from "../chat-completions";
import type { Program } from "../harness";

export const pi: Program = {
  id: "pi",
  npmPackage: "@earendil-works/pi-coding-agent",
  version: "1.10.0",
  program: "pi",
  ready: /stub-model/,

  setUp({ scratch, url }) {
    const stub = { baseUrl: `${url}/v1`, api: "openai-completions", apiKey: "dummy", models: [{ id: "stub-model" }] };
    scratch.write(".pi/agent/models.json", JSON.stringify({ providers: { stub } }));
    scratch.write(
      ".pi/agent/settings.json",
      JSON.stringify({ defaultProvider: "stub", defaultModel: "stub-model", enableInstallTelemetry: false }),
    );
    // Its own way out is two presses within half a second, which a busy machine misses.
    scratch.write(".pi/agent/keybindings.json", JSON.stringify({ "app.exit": ["ctrl+c"], "app.clear": [] }));
    return { PI_OFFLINE: "1", PI_SKIP_VERSION_CHECK: "1", PI_TELEMETRY: "0" };
  },

  serve: chatCompletions((path) => ({ tool: "read", input: { path } })),
};
