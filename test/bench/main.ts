// `npm run bench [-- PART... --home DIR --queries FILE --meaning]`. docs/performance.md explains each figure.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { parseArgs } from "node:util";
import { scratchHome } from "../support/scratch";
import { measureEditors } from "./editors";
import { writeHistory, writeSession } from "./history";
import { language, seeded, WORDS } from "./language";
import { syncRows } from "./machines";
import { addedTimeRows, meaningRows } from "./meaning";
import * as measure from "./measure";
import { measureOpenWork } from "./open-work";
import { measureRaycast } from "./raycast";
import { measureReader } from "./reader";
import { relevanceRows } from "./relevance";
import { heading, mean, ms, ratioRow, row } from "./report";

const FOLDER = process.env.LEFTOFF_BENCH_FOLDER ?? path.join(os.tmpdir(), "leftoff-bench");
const RANKS = new Map(WORDS.map((word, rank) => [word, rank]));
const COMMON_QUERIES = ["the a", "this is the"];
const RARE_WORD = WORDS.at(-1);
const { quantile } = measure;
const median = (values) => quantile(values, 0.5);

/** Each part starts with no data of its own, on histories that are kept between runs. */
function homeFor(history, part = history, agents = {}) {
  const home = scratchHome(path.resolve(FOLDER, history));
  home.env.LEFTOFF_HOME = path.join(FOLDER, `data-${part}`);
  fs.rmSync(home.env.LEFTOFF_HOME, { recursive: true, force: true });
  home.write(path.join(home.env.LEFTOFF_HOME, "config.json"), JSON.stringify({ keep: "off", agents }));
  return home;
}

/** Two or three words that a person would remember, from one message or from two of one session. */
function remembered(sessions, count, rarest, random) {
  const telling = (text) =>
    [...new Set(text.toLowerCase().match(/[a-z]+/g))].filter((word) => RANKS.get(word) > rarest);
  const asked = [];
  while (asked.length < count) {
    const { said } = random.pick(sessions.filter((session) => session.said.length));
    const messages = asked.length % 2 ? [random.pick(said)] : [random.pick(said), random.pick(said)];
    const words = new Set(
      Array.from({ length: 2 + random.below(2) }, (_, at) => random.pick(telling(messages[at % messages.length]))),
    );
    if (words.size > 1 && !words.has(undefined)) asked.push([...words].join(" "));
  }
  return asked;
}

function asQuestion(words, at) {
  const [first, second, third = "it"] = words.split(" ");
  return at % 2
    ? `why does the ${first} not ${second} when we use ${third}`
    : `how did we ${first} the ${second} for ${third}`;
}

function memoryRow({ peakMb }) {
  row("Indexer's peak memory", `${peakMb.toFixed(0)} MB`, "300 MB", peakMb <= 300);
}

async function heapRow(home, queries) {
  const survived = await measure.survivesSmallHeap(home, queries);
  row("Searching and previewing in 64 MB of heap", survived ? "survives" : "dies", "survives", survived);
}

/** The first index and the parse loop take turns, since a machine's speed drifts. */
function firstIndexRows(home, { rounds, limit }) {
  const bytes = measure.agentFolders(home).reduce((sum, folder) => sum + measure.bytesUnder(folder), 0);
  const percent = (part) => `${((100 * part) / bytes).toFixed(1)}%`;
  measure.ripgrepMs(home, RARE_WORD);
  const parseTimes = [measure.parseLoopMs(home)];
  const indexes = Array.from({ length: rounds }, () => {
    const index = measure.firstIndex(home);
    measure.ripgrepMs(home, RARE_WORD);
    parseTimes.push(measure.parseLoopMs(home));
    return index;
  });
  const [parseMs, indexMs] = [mean(parseTimes), mean(indexes.map((index) => index.ms))];
  row("Parse loop", ms(parseMs));
  ratioRow("First index, without kept copies", indexMs, "parse loop", parseMs, limit);
  memoryRow({ peakMb: Math.max(...indexes.map((index) => index.peakMb)) });
  const { indexBytes } = indexes[0];
  row("Index on disk", percent(indexBytes), "20%", indexBytes <= 0.2 * bytes);
  const kept = measure.keptCopies(home);
  row("With kept copies: time; disk", `${ms(indexMs + kept.ms)}; ${percent(indexBytes + kept.bytes)}`);
  return indexes[0];
}

async function atSize(gigabytes, { meaning }) {
  const home = homeFor(`${gigabytes}gb`);
  const sessions = writeHistory(home.home, { bytes: gigabytes * 1e9, sessionCount: gigabytes * 1000 });
  const random = seeded(11);
  const large = gigabytes >= 10;
  heading(`${gigabytes} GB, ${sessions.length} sessions`);
  const index = firstIndexRows(home, { rounds: large ? 1 : 3, limit: 6 });
  if (index.sessions !== sessions.length || index.skippedLines) throw new Error(`Indexed ${JSON.stringify(index)}`);

  const keywords = [...remembered(sessions, 8, 2000, random), ...remembered(sessions, 8, 100, random)];
  const questions = remembered(sessions, 6, 100, random).map(asQuestion);
  measure.ripgrepMs(home, RARE_WORD);
  await measure.warmIndex(home);
  const commandQueries = [keywords[0].split(" ")[0], "the", questions[0]];
  const rounds = Array.from({ length: 7 }, () => [
    measure.ripgrepMs(home, RARE_WORD),
    ...commandQueries.map((query) => {
      measure.appendPrompt(sessions[0].file, "One more thing");
      return measure.commandMs(home, ["search", query]);
    }),
  ]);
  const [ripgrepMs, ...commandTimes] = rounds[0].map((_, column) => median(rounds.map((round) => round[column])));
  row("ripgrep", ms(ripgrepMs));
  ratioRow("`leftoff search` after an append", Math.max(...commandTimes), "ripgrep", ripgrepMs, large ? 1 / 2 : 2);
  row("The same: a rare word, `the`, a question", commandTimes.map(ms).join(", "));

  const { times, openings } = await measure.keystrokes(home, [...keywords, ...questions, ...COMMON_QUERIES]);
  const at = (share) =>
    quantile(
      times.map((time) => time.ms),
      share,
    );
  ratioRow(`Keystroke, p95 of ${times.length}`, at(0.95), "ripgrep", ripgrepMs, large ? 1 / 20 : 1 / 4);
  row("Keystroke: median; slowest", `${ms(at(0.5))}; ${ms(at(1))}`);
  row("Starting the search process and listing", ms(median(openings.map((opening) => opening.ms))));
  if (process.env.LEFTOFF_DEBUG)
    for (const time of times.toSorted((a, b) => b.ms - a.ms).slice(0, 40))
      console.error(`${time.typed}: ${ms(time.ms)}`);
  await heapRow(home, [...COMMON_QUERIES, ...keywords.slice(0, 2), questions[0], '"of the"']);
  if (meaning) await addedTimeRows(home, [...keywords, ...questions], at(0.95));
}

async function ownHistory({ home: folder, queries: queryFile, meaning }) {
  const home = homeFor(path.resolve(folder), "own");
  heading(path.basename(home.home));
  firstIndexRows(home, { rounds: 7, limit: 2 });
  if (queryFile) await relevanceRows(home, queryFile);
  if (queryFile && meaning) await meaningRows(home, queryFile);
}

function scaling() {
  heading("Many small sessions");
  const [few, many] = [10_000, 100_000].map((sessionCount) => {
    const home = homeFor(`small-${sessionCount}`);
    writeHistory(home.home, { bytes: 2000 * sessionCount, sessionCount });
    measure.ripgrepMs(home, RARE_WORD);
    const indexMs = measure.firstIndex(home).ms;
    return [indexMs, median([1, 2, 3].map(() => measure.commandMs(home, ["search", "server log"])))];
  });
  for (const [at, name] of ["First index", "`leftoff search`"].entries())
    ratioRow(`${name} of 100,000`, many[at], "that of 10,000", few[at], 12);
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

  // A large file is compared whole at most once a minute, to notice an edit in place.
  measure.appendPrompt(huge.file, "Back after a pause");
  row("A refresh after its first append in over a minute", ms(measure.commandMs(home, ["index"])));

  const word = `zyzzyva${Date.now()}`;
  const appended = measure.appendPrompt(huge.file, `An appended ${word}`);
  const readBytes = measure.bytesReadByRefresh(home, huge.file);
  const engine = measure.engineOn(home);
  const found = (await engine.search({ query: word })).sessions[0]?.id === huge.id;
  await engine.close();
  row(
    `Read of it after ${appended} more bytes are appended`,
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

async function reader() {
  const sessions = [enormous("500mb", { bytes: 500e6 }), enormous("1mb", { bytes: 1e6, seed: 6 })];
  const home = homeFor("reader", "reader", {
    claude: { folders: sessions.flatMap(({ agents }) => agents.claude.folders) },
  });
  heading("The reader");
  measure.firstIndex(home);
  const [hugeMs, smallMs] = await measureReader(home, sessions);
  ratioRow("Opening at a hit in 500 MB", hugeMs, `the ${ms(smallMs)} in 1 MB`, smallMs, 2);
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

function editors() {
  const megabytes = Number(process.env.LEFTOFF_BENCH_CURSOR_MB ?? 1000);
  return measureEditors(homeFor(`cursor-${megabytes}mb`), megabytes * 1e6);
}

function machines() {
  const far = homeFor("1gb", "machines");
  writeHistory(far.home, { bytes: 1e9, sessionCount: 1000 });
  return syncRows(far);
}

async function main() {
  const { values, positionals: parts } = parseArgs({
    options: { home: { type: "string" }, queries: { type: "string" }, meaning: { type: "boolean" } },
    allowPositionals: true,
  });
  console.log(
    `Node ${process.versions.node}, ${os.availableParallelism()} cores of ${os.cpus()[0].model}, ${os.platform()}`,
  );
  const named = { huge: withHugeTranscript, reader, extremes, scaling, work: openWork, editors, machines };
  if (values.home) await ownHistory(values);
  for (const part of parts.length || values.home ? parts : ["1", "10", ...Object.keys(named)])
    await (named[part] ? named[part]() : atSize(Number(part), values));
}

main();
