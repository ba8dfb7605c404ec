import path from "node:path";
import { type Environment, expandPath } from "../base/environment";
import type { Agent } from "./agent";

/** For an agent that lives in `~/<folderName>` unless one variable names another folder. */
export function homeNamedBy(
  variable: string,
  folderName: string,
): Required<Pick<Agent, "defaultHomes" | "namedHomes" | "homeVariables">> {
  const defaultHomes = ({ userHome }: Environment): string[] => [path.join(userHome, folderName)];
  const namedHomes = ({ variables, userHome }: Environment): string[] => {
    const named = variables[variable];
    return named ? [expandPath(named, userHome)] : [];
  };
  return {
    defaultHomes,
    namedHomes,
    // The default home has to be named too while the user's own variable points elsewhere.
    homeVariables: (home, environment) =>
      [...defaultHomes(environment), ...namedHomes(environment)].every((usual) => usual === home)
        ? {}
        : { [variable]: home },
  };
}
