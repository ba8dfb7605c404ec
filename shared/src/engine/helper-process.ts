import type { Options, ResultPromise } from "execa";
import type { Environment } from "../base/environment";

/** What the helper script can be asked to do. */
export type HelperTask = "serve" | "index" | "index-and-wait" | "rebuild";

export const EXIT_DISK_FULL = 3;

/** The subprocess is also a promise of its end, so it comes wrapped. */
export async function startHelper(
  script: string,
  task: HelperTask,
  environment: Environment,
  options: Options,
): Promise<{ helper: ResultPromise }> {
  const { execa } = await import("execa");
  const { variables, userHome, dataFolder } = environment;
  // In an editor, this executable is Electron.
  const env = { ...variables, HOME: variables.HOME ?? userHome, LEFTOFF_HOME: dataFolder, ELECTRON_RUN_AS_NODE: "1" };
  return {
    helper: execa(process.execPath, [script, task], {
      env,
      extendEnv: false,
      reject: false,
      ...options,
    }) as ResultPromise,
  };
}
