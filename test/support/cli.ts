import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { ROOT, scratchFolder } from "./scratch";

/** The built command. The first test of a run that needs it builds it, in the run's scratch folder. */
export function commandPath() {
  const built = path.join(process.env.LEFTOFF_TEST_SCRATCH!, "command");
  if (!fs.existsSync(built)) {
    const draft = scratchFolder();
    execFileSync(process.execPath, [path.join(ROOT, "cli/build.mjs"), path.join(draft, "dist")], { stdio: "pipe" });
    fs.symlinkSync(path.join(ROOT, "node_modules"), path.join(draft, "node_modules"), "junction");
    try {
      fs.renameSync(draft, built);
    } catch (error) {
      // Another worker was first.
      if (!fs.existsSync(built)) throw error;
    }
  }
  return path.join(built, "dist", "leftoff.cjs");
}

/** Runs the command in a scratch home, with nothing of this machine's environment. `json()` parses its stdout. */
export function leftoff({ home, env }, args: string[], options: { cwd?: string; env?: object; input?: string } = {}) {
  const { status, stdout, stderr, error } = spawnSync(process.execPath, [commandPath(), ...args], {
    cwd: options.cwd ?? home,
    env: { ...env, ...options.env },
    input: options.input ?? "",
    encoding: "utf8",
    maxBuffer: 2 ** 28,
    timeout: 100_000,
  });
  if (error) throw error;
  const json = () => {
    if (!stdout) throw new Error(`leftoff ${args.join(" ")} printed nothing, and said: ${stderr}`);
    return JSON.parse(stdout);
  };
  return { status, stdout, stderr, json };
}

/** Puts `leftoff` on the home's PATH. */
export function installCommand({ home }) {
  fs.symlinkSync(commandPath(), path.join(home, "bin", "leftoff"));
}
