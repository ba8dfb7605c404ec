// Each function measures one thing, in processes of its own.
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { finished } from "node:stream/promises";
import { Worker } from "node:worker_threads";
import { connectEngine, openEngine, SearchController } from "@leftoff/shared";
import { ROOT } from "../support/scratch";

const COMMAND = path.join(ROOT, "dist/leftoff.cjs");
export const HELPER = path.join(ROOT, "dist/helper.cjs");
const HEAP_CAP_MB = 64;

export const quantile = (values, share) => values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1];
export const engineOn = ({ env }) => openEngine({ env, helperScript: HELPER });

export function timed(program, args, env) {
  const start = performance.now();
  const { status, stdout, stderr, error } = spawnSync(program, args, {
    env,
    cwd: env.HOME,
    encoding: "utf8",
    maxBuffer: 2 ** 28,
  });
  if (error || status === null || status > 1)
    throw new Error(`${program} ${args.join(" ")}: ${error?.message ?? stderr}`);
  return { ms: performance.now() - start, stdout, stderr };
}

export const agentFolders = ({ home }) =>
  [".claude/projects", ".codex/sessions"].map((name) => path.join(home, name)).filter(fs.existsSync);

export function bytesUnder(folder) {
  const sizes = fs.readdirSync(folder, { recursive: true }).map((name) => fs.statSync(path.join(folder, name)));
  return sizes.reduce((sum, stats) => sum + (stats.isFile() ? stats.size : 0), 0);
}

/** ripgrep stops reading a file at its first match, so it is timed on a word that is rare enough to be worth a search. */
export function ripgrepMs(home, word) {
  return timed("rg", ["-il", "-F", word, ...agentFolders(home)], home.env).ms;
}

export function commandMs(home, args) {
  return timed(process.execPath, [COMMAND, ...args], home.env).ms;
}

const PARSE_LOOP = `
const fs = require("node:fs");
for (const folder of process.argv.slice(1)) {
  for (const name of fs.readdirSync(folder, { recursive: true }).filter((name) => name.endsWith(".jsonl"))) {
    const bytes = fs.readFileSync(folder + "/" + name);
    for (let start = 0, end; (end = bytes.indexOf(10, start)) >= 0; start = end + 1)
      try { JSON.parse(bytes.toString("utf8", start, end)); } catch {}
  }
}`;

export function parseLoopMs(home) {
  return timed(process.execPath, ["-e", PARSE_LOOP, ...agentFolders(home)], home.env).ms;
}

function indexFiles({ env }) {
  return fs
    .readdirSync(env.LEFTOFF_HOME)
    .filter((name) => name.startsWith("index"))
    .map((name) => path.join(env.LEFTOFF_HOME, name));
}

/** ripgrep is timed on files that are in memory, so a search is too. */
export async function warmIndex(home) {
  for (const file of indexFiles(home)) await finished(fs.createReadStream(file).resume());
}

export function firstIndex(home) {
  for (const file of indexFiles(home)) fs.rmSync(file);
  const report = path.join(home.env.LEFTOFF_HOME, "report-memory.cjs");
  fs.writeFileSync(report, "process.on('exit', () => process.stderr.write(' ' + process.resourceUsage().maxRSS))");
  const { ms, stdout, stderr } = timed(process.execPath, ["--require", report, COMMAND, "index", "--json"], home.env);
  const indexBytes = indexFiles(home).reduce((sum, file) => sum + fs.statSync(file).size, 0);
  return { ms, indexBytes, peakMb: (Number(stderr.split(" ").at(-1)) * 1024) / 1e6, ...JSON.parse(stdout) };
}

/** What `leftoff index` adds, on an index that is whole, once copies are kept as they are by default. */
export function keptCopies(home) {
  fs.rmSync(path.join(home.env.LEFTOFF_HOME, "config.json"));
  const ms = commandMs(home, ["index"]);
  return { ms, bytes: bytesUnder(path.join(home.env.LEFTOFF_HOME, "kept")) };
}

/** Each query is typed into a search process that has just been started, from the moment that its list appears. */
export async function keystrokes({ env }, queries) {
  const [times, openings] = [[], []];
  for (const query of queries) {
    const engine = connectEngine({ env, helperScript: HELPER });
    const list = new SearchController(engine, () => {});
    for (let length = 0; length <= query.length; length++) {
      const [typed, start] = [query.slice(0, length), performance.now()];
      list.search({ query: typed });
      await list.answered();
      (length ? times : openings).push({ typed, ms: performance.now() - start });
      if (list.state.error) throw list.state.error;
    }
    list.stop();
    await engine.close();
  }
  return { times, openings };
}

export function appendPrompt(file, content) {
  const record = { type: "user", uuid: crypto.randomUUID(), timestamp: new Date().toISOString() };
  const line = `${JSON.stringify({ ...record, message: { role: "user", content } })}\n`;
  fs.appendFileSync(file, line);
  return line.length;
}

/** Counts, with strace, what a refresh reads of this file. */
export function bytesReadByRefresh(home, file) {
  const log = path.join(home.env.LEFTOFF_HOME, "reads.log");
  const trace = ["-f", "-qq", "-s0", "-e", "trace=read,pread64,readv,preadv", "-P", file, "-o", log];
  timed("strace", [...trace, process.execPath, COMMAND, "index"], { ...home.env, UV_USE_IO_URING: "0" });
  return [...fs.readFileSync(log, "utf8").matchAll(/= (\d+)$/gm)].reduce((sum, [, bytes]) => sum + Number(bytes), 0);
}

/** Runs `browse.ts` under the cap. */
export function survivesSmallHeap(home, queries) {
  const options = {
    workerData: { env: home.env, helperScript: HELPER, queries },
    resourceLimits: { maxOldGenerationSizeMb: HEAP_CAP_MB },
  };
  return once(new Worker(path.join(__dirname, "browse.cjs"), options), "message").then(
    () => true,
    (error) => (error.code === "ERR_WORKER_OUT_OF_MEMORY" ? false : Promise.reject(error)),
  );
}
