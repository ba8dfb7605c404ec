/**
 * Finds the messages that match. Where the index cannot decide alone, its candidates are read and checked, newest
 * session first, in short steps. A check that runs out of time stays paused, so that the same search can go on.
 */
import { setImmediate as breathe } from "node:timers/promises";
import { INDEXED_PREFIX_LENGTH } from "../store/index-file";
import { readMessages, type StoredMessage } from "../store/reading/messages";
import { MARKERS } from "../store/words";
import { candidates, everyMessage, huntExpression, isOutOfScope, type Hunt } from "./candidates";
import { FoldedText } from "./matching/folded-text";
import { Matcher } from "./matching/matcher";
import { fragmentsOf, withoutIdleFragments, type Need } from "./matching/needs";
import type { Term } from "./matching/terms";
import { includesRow, matchingRows, Memory, union, type Hits, type Rows } from "./postings";

export interface Clock {
  deadlineMs: number;
  signal?: AbortSignal;
  /** Set once something was left unchecked. */
  partial: boolean;
}

const STEP_LENGTH = 2 ** 19;
const STEP_MESSAGES = 256;
const BREATHE_EVERY_MS = 15;
const MAX_WORDS_WITH_FRAGMENT = 2000;
/** With this few bytes of transcripts, reading them is quicker than reading the vocabulary. */
const SMALL_SHARE = 0.02;
/** A merge takes about as long as reading this many messages for each session in the index. */
const READS_PER_SESSION = 0.03;
const VOCABULARY_STEPS = [..."0123456789abcdefghijklmnopqrstuvwxyz{", "\u{10ffff}"];

/** Runs `steps` until it ends or the time is up, letting other work in between. */
export async function advance(steps: Iterator<void> | AsyncIterator<void>, clock: Clock): Promise<void> {
  for (let breathedAtMs = Date.now(); !(await steps.next()).done;) {
    if (Date.now() >= clock.deadlineMs) return void (clock.partial = true);
    if (Date.now() - breathedAtMs < BREATHE_EVERY_MS) continue;
    await breathe();
    breathedAtMs = Date.now();
    clock.signal?.throwIfAborted();
  }
}

/** The indexed words that contain each fragment. Words too long to be indexed whole may contain anything. */
function* wordsContaining({ snapshot, table }: Hunt, fragments: string[]): Generator<void, (fragment: string) => Need> {
  const words = new Map(fragments.map((fragment): [string, string[]] => [fragment, [MARKERS.longWord]]));
  for (const [at, end] of VOCABULARY_STEPS.slice(1).entries()) {
    const sql = `SELECT term FROM ${table}Words WHERE term >= ?1 AND term < ?2 AND EXISTS (SELECT 1 FROM json_each(?3) WHERE instr(term, value))`;
    for (const word of snapshot.index.column<string>(sql, VOCABULARY_STEPS[at] ?? "", end, JSON.stringify(fragments))) {
      for (const [fragment, found] of words)
        if (found.length <= MAX_WORDS_WITH_FRAGMENT && word.includes(fragment)) found.push(word);
    }
    yield;
  }
  return (fragment) => {
    const found = words.get(fragment) ?? [];
    return found.length > MAX_WORDS_WITH_FRAGMENT ? { all: [] } : { any: found.map((token) => ({ token })) };
  };
}

async function* check(hunt: Hunt, key: number, rows: Rows, hits: Hits, narrowed: boolean): AsyncGenerator<void> {
  const { snapshot, matcher, table } = hunt;
  // Without the index, nothing has applied the words that it would have decided.
  const matches = (text: string): boolean =>
    matcher.confirms(text, table) && (narrowed || !matcher.excludes(new FoldedText(text), table));
  let step: StoredMessage[] = [];
  let length = 0;
  function* flush(): Generator<void> {
    const found: number[] = [];
    yield* matcher.visit(step, ({ row, message }) => matches(message.text) && found.push(row));
    if (found.length) hits.set(key, union([hits.get(key), new Float64Array(found).sort()]));
    [step, length] = [[], 0];
    yield;
  }
  for await (const stored of readMessages(snapshot, rows.toReversed())) {
    length += stored.message.text.length;
    if (step.push(stored) >= STEP_MESSAGES || length >= STEP_LENGTH) yield* flush();
  }
  yield* flush();
}

/** A fragment most often starts a word, so those candidates come first, and the slower look inside words after. */
async function* scan(hunt: Hunt, need: Need, hits: Hits): AsyncGenerator<void> {
  const { snapshot, sessions } = hunt;
  const likely = huntExpression(hunt, need);
  const checked: Hits = likely ? candidates(hunt, likely) : new Map();
  for (const key of sessions.keys()) if (checked.has(key)) yield* check(hunt, key, checked.get(key)!, hits, true);

  const fragments = fragmentsOf(need);
  if (likely && fragments.length === 0) return;
  const bytesOf = (listings: Iterable<{ sizeBytes: number }>): number =>
    [...listings].reduce((sum, { sizeBytes }) => sum + sizeBytes, 0);
  const isSmall = bytesOf(sessions.values()) < SMALL_SHARE * bytesOf(snapshot.catalog.listings);
  const ofFragment = likely && !isSmall ? yield* wordsContaining(hunt, fragments) : (): Need => ({ all: [] });
  const expression = huntExpression(hunt, need, ofFragment);
  const rest = expression && candidates(hunt, expression);
  for (const [key, listing] of sessions) {
    const rows = (rest ? rest.get(key) : everyMessage(hunt, listing))?.filter(
      (row) => !includesRow(checked.get(key), row),
    );
    if (rows?.length) yield* check(hunt, key, rows, hits, Boolean(rest));
  }
}

const scans = new Memory<{ hits: Hits; steps: AsyncGenerator<void>; hunt: Hunt; failed?: unknown }>(
  (all) => all.length > 6,
);

function needOf({ matcher, table }: Hunt): Need {
  return withoutIdleFragments({ all: matcher.terms.map((term) => term.need(table)) });
}

/** When the other words and the start of a long prefix leave few messages, reading those is quicker than the index. */
function withPrefixChecked(hunt: Hunt): Hunt {
  const { snapshot, table, matcher } = hunt;
  const typing = matcher.terms.find(({ word }) => word?.prefix && word.parts.length === 1);
  const start = [...(typing?.word?.token ?? "")].slice(0, INDEXED_PREFIX_LENGTH).join("");
  if (table === "chat" || !matcher.decided || !typing || start === typing.word?.token) return hunt;
  const rough: Term = {
    ...typing,
    key: `rough ${typing.key}`,
    decided: false,
    need: () => ({ token: start, prefix: true }),
  };
  const checked = {
    ...hunt,
    matcher: new Matcher(
      matcher.terms.map((term) => (term === typing ? rough : term)),
      matcher.excluded,
    ),
  };
  const few = Math.ceil(READS_PER_SESSION * snapshot.catalog.listings.length);
  return matchingRows(snapshot, table, huntExpression(checked, needOf(checked)) ?? "", few).length < few
    ? checked
    : hunt;
}

export async function findHits(asked: Hunt, clock: Clock): Promise<Hits> {
  if (isOutOfScope(asked)) return new Map();
  const hunt = withPrefixChecked(asked);
  const { snapshot, table, matcher, scope, sessions } = hunt;
  const need = needOf(hunt);
  const expression = matcher.decided && huntExpression(hunt, need);
  if (expression) return candidates(hunt, expression);

  const key = `${table} ${matcher.key} ${JSON.stringify(scope)} ${[...sessions.keys()].join()}`;
  const paused = scans.get(snapshot, key, () => {
    const hits: Hits = new Map();
    return { hits, hunt, steps: scan(hunt, need, hits) };
  });
  // A generator that has thrown looks finished, and its hits would pass for all of them.
  if (paused.failed) throw paused.failed;
  const next = (): Promise<IteratorResult<void>> =>
    paused.steps.next().catch((error: unknown) => Promise.reject((paused.failed = error)));
  await advance({ next }, clock);
  if (paused.hunt.matcher.gaveUp) clock.partial = true;
  return new Map(paused.hits);
}
