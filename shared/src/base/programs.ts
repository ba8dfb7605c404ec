import path from "node:path";
import type { Environment } from "./environment";

/** Launchers and editors start with a bare PATH, so the usual install folders are added to it. */
export function searchPath({ variables, userHome, platform }: Environment): string {
  const inherited = variables.PATH ?? variables.Path ?? "";
  const usual = platform === "win32" ? [] : ["/opt/homebrew/bin", "/usr/local/bin", "/usr/bin", "/bin"];
  return [inherited, path.join(userHome, ".local", "bin"), ...usual].filter(Boolean).join(path.delimiter);
}

export async function findProgram(program: string, environment: Environment): Promise<string | null> {
  const { default: which } = await import("which");
  return which(program, { path: searchPath(environment), nothrow: true });
}

export interface RunOptions {
  environment: Environment;
  timeoutMs: number;
  cwd?: string;
  env?: Record<string, string | undefined>;
  input?: string;
}

export interface RunResult {
  outcome: "ok" | "failed" | "missing" | "timeout";
  exitCode: number | undefined;
  stdout: string;
  stderr: string;
}

/** Runs a program without a shell and never throws. */
export async function runProgram(program: string, args: string[], options: RunOptions): Promise<RunResult> {
  // Loading execa takes longer than a search.
  const { execa } = await import("execa");
  const { environment, timeoutMs, cwd, env, input } = options;
  // Windows would look in the working folder first, and so run a repository's own git.cmd; nor does it report a missing program.
  const file = environment.platform === "win32" ? await findProgram(program, environment) : program;
  if (!file) return { outcome: "missing", exitCode: undefined, stdout: "", stderr: "" };
  const subprocess = execa(file, args, {
    cwd,
    env: { ...environment.variables, PATH: searchPath(environment), ...env },
    extendEnv: false,
    ...(input === undefined ? { stdin: "ignore" } : { input }),
    timeout: timeoutMs,
    forceKillAfterDelay: 500,
    reject: false,
  });
  // A wrapper script's own children would hold the pipes open past the deadline.
  subprocess.once(
    "exit",
    () => subprocess.killed && [subprocess.stdout, subprocess.stderr].forEach((pipe) => pipe.destroy()),
  );
  const result = await subprocess;
  const failure = result.timedOut ? "timeout" : result.code === "ENOENT" ? "missing" : "failed";
  const { exitCode, stdout = "", stderr = "" } = result;
  return { outcome: result.failed ? failure : "ok", exitCode, stdout, stderr };
}
