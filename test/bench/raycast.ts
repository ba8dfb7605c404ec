import { buildSync } from "esbuild";
import { execFile } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { promisify } from "node:util";
import { ROOT, scratchHome } from "../support/scratch";

const DIST = path.join(ROOT, "raycast/dist");

export interface RaycastMeasure {
  command: string;
  survived: boolean;
  /** The most heap in use after any garbage collection, React and the API's double included. NaN if it died. */
  peakHeapMb: number;
}

/** Each worker gets a process of its own: on Node 20, stopping one that has the native SQLite open can abort its process. */
async function inCappedWorker(script: string, env, task): Promise<RaycastMeasure> {
  const running = promisify(execFile)(process.execPath, [script, JSON.stringify(task)], { env });
  const { stdout, stderr } = await running.catch((failure) => failure);
  if (!stdout) throw new Error(`${task.command} failed: ${stderr}`);
  return { command: task.command, peakHeapMb: NaN, ...JSON.parse(stdout) };
}

/** Runs each built command and tool on an indexed history, in a worker as Raycast does. Other faults reject. */
export async function measureRaycast({ env, hugeSessionId }): Promise<RaycastMeasure[]> {
  const manifest = path.join(DIST, "package.json");
  if (!fs.existsSync(manifest)) throw new Error("raycast/dist is missing. Run `npm run build -w raycast` first.");
  const { commands, tools } = JSON.parse(fs.readFileSync(manifest, "utf8"));

  const scratch = scratchHome();
  for (const agent of ["claude", "codex"]) scratch.stub(agent, "exit 0");
  const script = path.join(scratch.home, "worker.cjs");
  buildSync({
    entryPoints: [path.join(ROOT, "test/bench/raycast-worker.ts")],
    outfile: script,
    bundle: true,
    platform: "node",
    jsx: "automatic",
    define: { "process.env.NODE_ENV": '"production"', __filename: JSON.stringify(manifest) },
  });

  const withStubs = { ...env, PATH: [path.join(scratch.home, "bin"), env.PATH].join(path.delimiter) };
  const names = [...commands.map(({ name }) => name), "huge-session", ...tools.map(({ name }) => `tools/${name}`)];
  const measures = [];
  try {
    for (const command of names) {
      measures.push(
        await inCappedWorker(script, withStubs, { command, dist: DIST, support: scratch.home, hugeSessionId }),
      );
    }
  } finally {
    fs.rmSync(scratch.home, { recursive: true, force: true });
  }
  return measures;
}
