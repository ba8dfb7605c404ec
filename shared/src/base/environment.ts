import os from "node:os";
import path from "node:path";

export interface Environment {
  variables: Record<string, string | undefined>;
  userHome: string;
  /** Where Leftoff stores everything. */
  dataFolder: string;
  platform: NodeJS.Platform;
}

export function environmentOf(variables: Environment["variables"] = process.env): Environment {
  const { platform } = process;
  const userHome = (platform === "win32" ? variables.USERPROFILE : variables.HOME) || os.homedir();
  const dataFolder = variables.LEFTOFF_HOME
    ? expandPath(variables.LEFTOFF_HOME, userHome)
    : path.join(userHome, ".leftoff");
  return { variables: { ...variables }, userHome, dataFolder, platform };
}

/** An absolute path from one that a person typed, which may start with `~`. */
export function expandPath(typed: string, userHome: string, base: string = process.cwd()): string {
  return /^~($|[\\/])/.test(typed) ? path.join(userHome, typed.slice(1)) : path.resolve(base, typed);
}
