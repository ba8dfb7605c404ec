import os from "node:os";
import path from "node:path";
import type { Environment } from "../../base/environment";
import { findProgram, searchPath } from "../../base/programs";

const LOGIN_SHELL_TIMEOUT_MS = 4000;
const MARKER = "leftoff-path";

export interface FoundProgram {
  /** The bare name where the caller's own PATH finds it, else the whole path. */
  command: string;
  /** An environment in which it and its interpreter are found. */
  environment: Environment;
}

export type ProgramFinder = (program: string) => Promise<FoundProgram | null>;

/** Launchers have a bare PATH, so the login shell is asked, at most once, before a program is called missing. */
export function programFinder(environment: Environment): ProgramFinder {
  let wider: Promise<Environment> | undefined;
  return async (program) => {
    let where = environment;
    let file = await findProgram(program, where);
    if (!file) {
      where = await (wider ??= withLoginPath(environment));
      file = await findProgram(program, where);
    }
    if (!file) return null;
    const { PATH, Path } = environment.variables;
    const onOwnPath = (PATH ?? Path ?? "")
      .split(path.delimiter)
      .some((folder) => path.dirname(file) === path.resolve(folder));
    return { command: onOwnPath ? program : file, environment: where };
  };
}

async function withLoginPath(environment: Environment): Promise<Environment> {
  if (environment.platform === "win32") return environment;
  const PATH = [await askLoginShell(environment), searchPath(environment)].filter(Boolean).join(path.delimiter);
  return { ...environment, variables: { ...environment.variables, PATH } };
}

async function askLoginShell({ variables, userHome }: Environment): Promise<string | undefined> {
  const { execa } = await import("execa");
  // Interactive, since nvm is set up in the rc file. Detached, or such a shell would take over the user's terminal.
  const shell = execa(variables.SHELL || os.userInfo().shell || "/bin/sh", ["-lic", `echo ${MARKER}; printenv PATH`], {
    env: { ...variables, HOME: userHome },
    extendEnv: false,
    detached: true,
    stdin: "ignore",
    stderr: "ignore",
    reject: false,
  });
  const deadline = setTimeout(() => {
    // Something that the profile started may hold the pipe open.
    shell.stdout.destroy();
    shell.kill("SIGKILL");
  }, LOGIN_SHELL_TIMEOUT_MS);
  try {
    let previous = "";
    for await (const line of shell) {
      if (previous.endsWith(MARKER)) return line;
      previous = line;
    }
  } catch {
    // A shell that fails or hangs has no answer.
  } finally {
    clearTimeout(deadline);
  }
  return undefined;
}
