import { connectEngine, type Engine, type EngineOptions, openEngine } from "@leftoff/shared";
import { environment } from "@raycast/api";
import path from "node:path";
import { userEnvironment } from "./environment";
import { preferences } from "./preferences";

let opened: Engine | undefined;

export function engineOptions(): EngineOptions {
  const { claudeFolder, codexFolder, dataFolder } = preferences();
  const folders = { CLAUDE_CONFIG_DIR: claudeFolder, CODEX_HOME: codexFolder, LEFTOFF_HOME: dataFolder };
  const chosen = Object.entries(folders).filter(([, folder]) => folder);
  return {
    env: { ...userEnvironment().variables, ...Object.fromEntries(chosen) },
    helperScript: path.join(environment.assetsPath, "helper.cjs"),
  };
}

export function engine(): Engine {
  return (opened ??= openEngine(engineOptions()));
}

export async function closeEngine(): Promise<void> {
  const closing = opened?.close();
  opened = undefined;
  await closing;
}

/** For work that may not fit in the 100 MB of heap that Raycast allows a command. */
export async function inOwnProcess<Result>(work: (engine: Engine) => Promise<Result>): Promise<Result> {
  const remote = connectEngine(engineOptions());
  try {
    return await work(remote);
  } finally {
    await remote.close();
  }
}

const CATCH_UP_MS = 3000;

/** For commands that answer once: brings the index up to date, or leaves the rest to the background after a moment. */
export async function catchUp(): Promise<{ indexing: boolean }> {
  const signal = AbortSignal.timeout(CATCH_UP_MS);
  try {
    return await inOwnProcess((remote) => remote.refresh({ mode: "if-free" }, { signal }));
  } catch (error) {
    if (!signal.aborted) throw error;
    await engine().refresh({ mode: "background" });
    return { indexing: true };
  }
}
