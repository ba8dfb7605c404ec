import { spawnSync } from "node:child_process";
import { AGENTS } from "../../shared/src/agents/registry";
import { buildSample } from "./sample";
import { scratchHome } from "./scratch";

const TERMINAL_VARIABLES = ["TERM", "COLORTERM", "NO_COLOR", "DISPLAY", "WAYLAND_DISPLAY", "XDG_RUNTIME_DIR", "TZ"];

/** The sample history in a new home, whose agents only say how they were started. */
export function demoHome(home: string) {
  const scratch = scratchHome(home);
  const sample = buildSample(scratch);
  for (const program of AGENTS.flatMap((agent) => agent.program ?? [])) {
    const report = `printf 'In the demo no agent starts. Leftoff would have run, in %s:\\n  ${program} %s\\n' "$PWD" "$*"`;
    scratch.stub(program, report);
  }
  return { ...scratch, ...sample };
}

/** Runs `args` on the sample; without any, a search and then the picker. Returns the exit code. */
export function tour(command: string, home: string, args: string[]) {
  const demo = demoHome(home);
  const env = { ...demo.env, ...Object.fromEntries(TERMINAL_VARIABLES.map((name) => [name, process.env[name]])) };
  const cwd = `${home}/code/webhook-service`;
  const run = (...words: string[]) => {
    console.log(`\n$ ${["leftoff", ...words].join(" ")}`);
    return spawnSync(process.execPath, [command, ...words], { cwd, env, stdio: "inherit" }).status ?? 1;
  };

  console.log("This is a sample history in a scratch home. Your own is not read.");
  if (args.length > 0) return run(...args);
  const status = run("search", "backoff") || (process.stdin.isTTY && process.stdout.isTTY ? run() : 0);
  console.log("\nTry another command on the sample: npm run demo -- work");
  return status;
}
