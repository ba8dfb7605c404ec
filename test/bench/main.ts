// `npm run bench [-- 1 10 huge extremes work]`. docs/performance.md explains each figure.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { scratchHome } from "../support/scratch";
import { writeHistory, writeSession } from "./history";
import { language, seeded, WORDS } from "./language";
import * as measure from "./measure";
import { measureOpenWork } from "./open-work";
import { measureRaycast } from "./raycast";

const FOLDER = process.env.LEFTOFF_BENCH_FOLDER ?? path.join(os.tmpdir(), "leftoff-bench");
const RANKS = new Map(WORDS.map((word, rank) => [word, rank]));
const COMMON_QUERIES = ["the a", "this is the"];
const { quantile } = measure;

const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;
const ms = (value) => (value < 1000 ? `${value.toFixed(value < 100 ? 1 : 0)} ms` : `${(value / 1000).toFixed(2)} s`);

function row(name, figure, target = "", met = undefined) {
  console.log(`| ${name} | ${figure} | ${target} | ${met === undefined ? "" : met ? "met" : "MISSED"} |`);
  if (met === false) process.exitCode = 1;
}

function ratioRow(name, timeMs, baseline, baselineMs, limit) {
  const spell = (ratio) => (ratio < 0.5 ? `1/${+(1 / ratio).toFixed(1)}` : `${+ratio.toFixed(2)} ×`);
  row(name, `${ms(timeMs)}, ${spell(timeMs / baselineMs)} ${baseline}`, spell(limit), timeMs <= limit * baselineMs);
}

function heading(title) {
  console.log(`\n### ${title}\n\n| Measure | Result | Target | |\n| --- | --- | --- | --- |`);
}

/** Each part has an index of its own, on histories that are kept between runs. */
function homeFor(history, part = history, agents = {}) {
  const home = scratchHome(path.join(FOLDER, history));
  home.env.LEFTOFF_HOME = path.join(FOLDER, `data-${part}`);
  home.write(path.join(home.env.LEFTOFF_HOME, "config.json"), JSON.stringify({ keep: "off", agents }));
  return home;
}

/** Two or three words that a person would remember, from one message or from two of one session. */
function questions(sessions, count, rarest, random) {
  const telling = (text) =>
    [...new Set(text.toLowerCase().match(/[a-z]+/g))].filter((word) => RANKS.get(word) > rarest);
  const asked = [];
  while (asked.length < count) {
    const { id, said } = random.pick(sessions.filter((session) => session.said.length));
    const messages = asked.length % 2 ? [random.pick(said)] : [random.pick(said), random.pick(said)];
    const words = new Set(
      Array.from({ length: 2 + random.below(2) }, (_, at) => random.pick(telling(messages[at % messages.length]))),
    );
    if (words.size > 1 && !words.has(undefined)) asked.push({ id, query: [...words].join(" ") });
  }
  return asked;
}

function memoryRow({ peakMb }) {
  row("Indexer's peak memory", `${peakMb.toFixed(0)} MB`, "300 MB", peakMb <= 300);
}

async function heapRow(home, queries) {
  const survived = await measure.survivesSmallHeap(home, queries);
  row("Searching and previewing in 64 MB of heap", survived ? "survives" : "dies", "survives", survived);
}

let newestAtOneGigabyteMs;

async function atSize(gigabytes) {
  const home = homeFor(`${gigabytes}gb`);
  const sessions = writeHistory(home.home, { bytes: gigabytes * 1e9, sessionCount: gigabytes * 1000 });
  const bytes = sessions.reduce((sum, { written }) => sum + written, 0);
  const random = seeded(11);
  const large = gigabytes >= 10;
  heading(`${(bytes / 1e9).toFixed(2)} GB, ${sessions.length} sessions`);

  const distinctive = questions(sessions, 400, 2000, random);
  const rareWord = WORDS.at(-1);
  measure.ripgrepMs(home, rareWord);
  // The two take turns, since a machine's speed drifts.
  const parseTimes = [measure.parseLoopMs(home)];
  const indexes = Array.from({ length: large ? 1 : 3 }, () => {
    const index = measure.firstIndex(home);
    if (index.sessions !== sessions.length || index.skippedLines) throw new Error(`Indexed ${JSON.stringify(index)}`);
    measure.ripgrepMs(home, rareWord);
    parseTimes.push(measure.parseLoopMs(home));
    return index;
  });
  const parseMs = mean(parseTimes);
  row("Parse loop", ms(parseMs));
  ratioRow("First full index", mean(indexes.map((index) => index.ms)), "parse loop", parseMs, 4);
  memoryRow({ peakMb: Math.max(...indexes.map((index) => index.peakMb)) });
  const { indexBytes } = indexes[0];
  row("Index on disk", `${((100 * indexBytes) / bytes).toFixed(1)}%`, "20%", indexBytes <= 0.2 * bytes);

  // These indexers are killed early, so they get a data folder of their own.
  const starting = homeFor(`${gigabytes}gb`, "first-start");
  const firstStarts = [];
  for (let round = 0; round < 3; round++)
    firstStarts.push(await measure.newestSearchableMs(starting, sessions.slice(0, 5)));
  const newestMs = quantile(firstStarts, 0.5);
  if (large && newestAtOneGigabyteMs)
    ratioRow("Newest five sessions searchable", newestMs, "the time at 1 GB", newestAtOneGigabyteMs, 1);
  else ratioRow("Newest five sessions searchable", (newestAtOneGigabyteMs = newestMs), "parse loop", parseMs, 1 / 5);

  measure.ripgrepMs(home, rareWord);
  await measure.warmIndex(home);
  // The command saves a compile cache on its first search.
  measure.commandMs(home, ["search", "the"]);
  const pairs = distinctive
    .slice(0, 9)
    .map(({ query }) => [measure.ripgrepMs(home, query), measure.commandMs(home, ["search", query])]);
  const [ripgrepMs, commandMs] = [0, 1].map((column) =>
    quantile(
      pairs.map((pair) => pair[column]),
      0.5,
    ),
  );
  row("ripgrep", ms(ripgrepMs));
  ratioRow("`leftoff search`, whole process", commandMs, "ripgrep", ripgrepMs, large ? 1 / 3 : 1);

  const typed = [...distinctive.slice(0, 12), ...questions(sessions, 12, 100, random)].map(({ query }) => query);
  const queries = [...typed.slice(0, 2), ...COMMON_QUERIES, `${typed[2]} the a`, ...typed.slice(3)];
  const times = await measure.keystrokes(home, queries);
  const at = (share) =>
    quantile(
      times.map((time) => time.ms),
      share,
    );
  ratioRow(`Keystroke, p95 of ${times.length}`, at(0.95), "ripgrep", ripgrepMs, large ? 1 / 30 : 1 / 10);
  const hardest = ["th", "the", "the a"].map((text) => ms(times.findLast((time) => time.typed === text).ms));
  row("Keystroke: median; `th`, `the`, `the a`; slowest", `${ms(at(0.5))}; ${hardest.join(", ")}; ${ms(at(1))}`);
  if (process.env.LEFTOFF_DEBUG)
    console.error(
      times
        .toSorted((a, b) => b.ms - a.ms)
        .slice(0, 40)
        .map((time) => `${time.typed}: ${ms(time.ms)}`)
        .join("\n"),
    );

  const share = await measure.topFiveShare(home, distinctive);
  row(
    `Right session in the top 5, of ${distinctive.length} queries`,
    `${(100 * share).toFixed(1)}%`,
    "95%",
    share >= 0.95,
  );
  await heapRow(home, [...COMMON_QUERIES, ...typed.slice(0, 3), '"of the"']);
}

/** One enormous Claude Code session, in a folder of its own. */
function enormous(name, options) {
  const folder = path.join(FOLDER, name);
  const record = path.join(folder, "session.json");
  const session = {
    agent: "claude",
    seed: 5,
    endMs: Date.now(),
    speech: language(seeded(5)),
    project: "enormous",
    ...options,
  };
  if (!fs.existsSync(record)) fs.writeFileSync(record, JSON.stringify(writeSession(folder, session)));
  return {
    ...JSON.parse(fs.readFileSync(record, "utf8")),
    agents: { claude: { folders: [path.join(folder, ".claude")] } },
  };
}

async function withHugeTranscript() {
  const huge = enormous("500mb", { bytes: 500e6 });
  const home = homeFor("1gb", "huge", huge.agents);
  writeHistory(home.home, { bytes: 1e9, sessionCount: 1000 });
  heading("1 GB and a 500 MB transcript");
  memoryRow(measure.firstIndex(home));

  const message = { role: "user", content: "An appended zyzzyva" };
  const line = `${JSON.stringify({ type: "user", uuid: crypto.randomUUID(), timestamp: new Date().toISOString(), message })}\n`;
  const readBytes = measure.bytesReadAfterAppend(home, huge.file, line);
  const found = (await measure.topFiveShare(home, [{ query: "zyzzyva", id: huge.id }])) === 1;
  row(
    `Read of it after ${line.length} bytes are appended`,
    `${readBytes} bytes`,
    "the new bytes, and a check of the old ends",
    found && readBytes > 0 && readBytes < 32_768,
  );

  await heapRow(home, COMMON_QUERIES);
  for (const { command, survived, peakHeapMb } of await measureRaycast({ env: home.env, hugeSessionId: huge.id })) {
    row(
      `Raycast: ${command}, in 64 MB of heap`,
      survived ? `peaks at ${peakHeapMb.toFixed(0)} MB` : "dies",
      "survives",
      survived,
    );
  }
}

async function extremes() {
  const { agents } = enormous("2gb-file", { bytes: 2e9, longLineBytes: 22e6 });
  const many = homeFor("many");
  writeHistory(many.home, { bytes: 0.6e9, sessionCount: 25_000 });
  for (const [title, home] of [
    ["25,000 sessions", many],
    ["A 2 GB transcript with 22 MB lines", homeFor("2gb-file")],
    ["Both in one history", homeFor("many", "extremes", agents)],
  ]) {
    heading(title);
    memoryRow(measure.firstIndex(home));
    await heapRow(home, [...COMMON_QUERIES, "server log"]);
  }
}

async function openWork() {
  heading("Open Work over 40 repositories");
  const { leftoffMs, gitStatusMs, processStartMs } = await measureOpenWork();
  const limitMs = 1.5 * gitStatusMs + processStartMs;
  row(
    "`leftoff work`",
    ms(leftoffMs),
    `1.5 × ${ms(gitStatusMs)} of \`git status\` + ${ms(processStartMs)} of start = ${ms(limitMs)}`,
    leftoffMs <= limitMs,
  );
}

async function main(parts) {
  console.log(
    `Node ${process.versions.node}, ${os.availableParallelism()} cores of ${os.cpus()[0].model}, ${os.platform()}`,
  );
  const named = { huge: withHugeTranscript, extremes, work: openWork };
  for (const part of parts.length ? parts : ["1", "10", ...Object.keys(named)])
    await (named[part]?.() ?? atSize(Number(part)));
}

main(process.argv.slice(2));
