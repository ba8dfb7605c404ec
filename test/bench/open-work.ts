import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { claudeSession } from "../support/claude";
import { stubGh } from "../support/gh";
import { createRepository } from "../support/git";
import { ROOT, scratchHome } from "../support/scratch";
import { hoursAgo } from "../support/transcript";

const REPOSITORIES = 40;
const FILES = 3000;
const ROUNDS = 7;

function sourceFiles() {
  const name = (index) => `packages/part-${index % 12}/src/area-${index % 300}/module-${index}.ts`;
  const files = Array.from({ length: FILES }, (_, index) => [name(index), `export const value = ${index % 50};\n`]);
  return { ...Object.fromEntries(files), ".gitignore": "node_modules\ndist\n*.log\n" };
}

/** A quarter each: clean, with changed files, on a branch with unpushed commits, and on a branch in review. */
function buildRepository(home, gh, index) {
  const repository = createRepository(path.join(home.home, "code", `project-${index}`), { files: sourceFiles() });
  const kind = ["clean", "changed", "unpushed", "in-review"][index % 4];
  if (index % 5 === 0) repository.git("branch", "finished");
  if (kind === "changed") repository.write({ ".gitignore": "dist\n", "notes.md": "To do\n" });
  if (kind === "unpushed" || kind === "in-review") repository.branch("topic").commit("Work");
  if (kind === "in-review")
    gh.pullRequests(repository.push().path, [{ number: 1, branch: "topic", checks: ["SUCCESS"] }]);
  const branch = repository.git("branch", "--show-current");
  for (const hours of [2, 30, 90]) {
    claudeSession(home, { cwd: repository.path, branch, at: hoursAgo(hours) })
      .prompt("Fix the build")
      .edit("a.ts")
      .answer("Done.");
  }
  return repository.path;
}

function timed(work) {
  const start = performance.now();
  work();
  return performance.now() - start;
}

/**
 * Medians of interleaved rounds, with gh's answers cached. `processStartMs` is the same command on a home with no
 * sessions, which is what it costs before it has any folder to read.
 */
export async function measureOpenWork() {
  const [home, emptyHome] = [scratchHome(), scratchHome()];
  const run = (command, args, { env, home: cwd }, expectedStatus = 0) => {
    const { status, stdout, stderr } = spawnSync(command, args, { env, cwd, encoding: "utf8" });
    if (status !== expectedStatus) throw new Error(`${command} ${args.join(" ")} exited with ${status}: ${stderr}`);
    return stdout;
  };
  const work = [path.join(ROOT, "dist/leftoff.cjs"), "work", "--json"];
  try {
    const gh = stubGh(home);
    const folders = Array.from({ length: REPOSITORIES }, (_, index) => buildRepository(home, gh, index));
    const sides = {
      gitStatusMs: () => folders.forEach((folder) => run("git", ["-C", folder, "status"], home)),
      leftoffMs: () => run(process.execPath, work, home),
      processStartMs: () => run(process.execPath, work, emptyHome, 1),
    };
    for (const warmUp of Object.values(sides)) warmUp();
    const open = JSON.parse(sides.leftoffMs()).items.filter((item) => item.band !== "idle").length;
    if (open !== REPOSITORIES * 0.75) throw new Error(`Open Work found ${open} open rows.`);

    const rounds = Array.from({ length: ROUNDS }, () => Object.values(sides).map(timed));
    const median = (side) => rounds.map((round) => round[side]).sort((a, b) => a - b)[ROUNDS >> 1];
    return { gitStatusMs: median(0), leftoffMs: median(1), processStartMs: median(2) };
  } finally {
    for (const { home: folder } of [home, emptyHome]) fs.rmSync(folder, { recursive: true, force: true });
  }
}
