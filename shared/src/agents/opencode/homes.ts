import path from "node:path";
import { type Environment, expandPath } from "../../base/environment";

/** The same on every system. */
export function defaultHome({ userHome }: Environment): string {
  return path.join(userHome, ".local", "share", "opencode");
}

export function namedHomes(environment: Environment): string[] {
  const { XDG_DATA_HOME, OPENCODE_DB } = environment.variables;
  const folder = XDG_DATA_HOME
    ? path.join(expandPath(XDG_DATA_HOME, environment.userHome), "opencode")
    : defaultHome(environment);
  return [...(XDG_DATA_HOME ? [folder] : []), ...(OPENCODE_DB ? [path.resolve(folder, OPENCODE_DB)] : [])];
}

export function homeVariables(home: string, environment: Environment): Record<string, string> {
  const isUsual = home === defaultHome(environment) && !environment.variables.XDG_DATA_HOME;
  return isUsual || path.basename(home) !== "opencode" ? {} : { XDG_DATA_HOME: path.dirname(home) };
}
