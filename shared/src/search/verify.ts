/**
 * Phrases, case, whole words and patterns: the index only finds candidates, whose text is then read, newest session
 * first, in short steps. A check that runs out of time stays paused, so that the same search can go on.
 */
import { MARKERS } from "../base/words";
import type { TextTable } from "../index/file";
import { readMessages, type StoredMessage } from "../index/reading/messages";
import { wordsContaining } from "../index/reading/tokens";
import { difference, union, type Rows, type RowsBySession } from "../index/row-lists";
import { ANY_MESSAGE, leavesOf, mapLeaves, narrows, type TokenQuery } from "../index/token-query";
import type { Listing } from "../sessions/catalog";
import { cached } from "./cache";
import { advance, type SearchContext } from "./context";
import { FoldedText } from "./matching/folded-text";
import { withLineNumbers, withoutIdleFragments } from "./matching/literal";
import type { Term } from "./matching/terms";
import { tryEach } from "./matching/time-limit";
import { searchesTable } from "./query/scope";
import { everyMessage, messagesIn } from "./retrieve/messages";

const STEP_LENGTH = 2 ** 19;
const STEP_MESSAGES = 256;
const MAX_WORDS_WITH_FRAGMENT = 2000;
/** With this share of the transcripts' bytes, reading them is quicker than reading the vocabulary. */
const SMALL_SHARE = 0.02;
const PAUSED_CHECK_BYTES = 1e6;

const bytesOf = (listings: (Listing | undefined)[]): number =>
  listings.reduce((sum, listing) => sum + (listing?.sizeBytes ?? 0), 0);

class Check {
  readonly found: RowsBySession = new Map();
  /** A message was passed over, because the pattern took too long on it. */
  skipped = false;
  private readonly steps = this.run();
  private failure: unknown;

  constructor(
    private readonly context: SearchContext,
    private readonly table: TextTable,
    private readonly term: Term,
    private readonly keys: number[],
  ) {}

  /** A generator that has thrown looks finished, and what it found would pass for everything. */
  async next(): Promise<IteratorResult<void>> {
    if (this.failure) throw this.failure;
    return this.steps.next().catch((error: unknown) => Promise.reject((this.failure = error)));
  }

  /** A fragment most often starts a word, so those candidates come first, and the slower look inside words after. */
  private async *run(): AsyncGenerator<void> {
    const { context, table, keys } = this;
    const query = withLineNumbers(withoutIdleFragments(this.term.query(table)));
    const likely = mapLeaves(query, (leaf) => ("token" in leaf ? leaf : { token: leaf.fragment, prefix: true }));
    const checked: RowsBySession = narrows(likely) ? messagesIn(context, table, likely, keys) : new Map();
    for (const key of keys) if (checked.has(key)) yield* this.read(key, checked.get(key)!);

    const fragments = leavesOf(query).flatMap((leaf) => ("fragment" in leaf ? leaf.fragment : []));
    if (narrows(likely) && fragments.length === 0) return;
    const wide = narrows(likely) ? yield* this.insideWords(query, fragments) : ANY_MESSAGE;
    const rest = narrows(wide) ? messagesIn(context, table, wide, keys) : undefined;
    for (const key of keys) {
      const rows = rest ? rest.get(key) : everyMessage(context, table, key);
      if (rows?.length) yield* this.read(key, difference(rows, checked.get(key)));
    }
  }

  /** The query with each fragment replaced by the words that contain it. */
  private *insideWords(query: TokenQuery, fragments: string[]): Generator<void, TokenQuery> {
    const { index, catalog } = this.context;
    if (bytesOf(this.keys.map((key) => catalog.byKey.get(key))) < SMALL_SHARE * bytesOf(catalog.listings))
      return mapLeaves(query, (leaf) => ("token" in leaf ? leaf : ANY_MESSAGE));
    // A word too long to be indexed whole may contain anything.
    const words = new Map(fragments.map((fragment): [string, string[]] => [fragment, [MARKERS.longWord]]));
    for (const part of wordsContaining(index, this.table, fragments)) {
      for (const [fragment, found] of words)
        for (const word of part)
          if (found.length <= MAX_WORDS_WITH_FRAGMENT && word.includes(fragment)) found.push(word);
      yield;
    }
    return mapLeaves(query, (leaf) => {
      if ("token" in leaf) return leaf;
      const found = words.get(leaf.fragment)!;
      return found.length > MAX_WORDS_WITH_FRAGMENT ? ANY_MESSAGE : { any: found.map((token) => ({ token })) };
    });
  }

  private async *read(key: number, rows: Rows): AsyncGenerator<void> {
    let step: StoredMessage[] = [];
    let length = 0;
    for await (const stored of readMessages(this.context.index, rows.toReversed())) {
      length += stored.message.text.length;
      if (step.push(stored) < STEP_MESSAGES && length < STEP_LENGTH) continue;
      yield* this.test(key, step);
      [step, length] = [[], 0];
    }
    yield* this.test(key, step);
  }

  private *test(key: number, messages: StoredMessage[]): Generator<void> {
    const { term, table, found } = this;
    const rows: number[] = [];
    const attempt = ({ row, message }: StoredMessage): void => {
      if (term.find(new FoldedText(message.text), table, 1).length) rows.push(row);
    };
    yield* tryEach(term, messages, attempt, () => (this.skipped = true));
    if (rows.length) found.set(key, union([found.get(key), new Float64Array(rows).sort()]));
    yield;
  }
}

/** The messages of these sessions that hold the term, as far as the deadline allows. */
export async function verifiedMessages(
  context: SearchContext,
  table: TextTable,
  term: Term,
  keys: number[],
): Promise<RowsBySession> {
  const { catalog, scope, deadline } = context;
  if (term.decided) return messagesIn(context, table, term.query(table), keys);
  if (keys.length === 0 || !searchesTable(scope, table)) return new Map();
  const check = cached(
    catalog,
    `check ${table} ${term.key} ${JSON.stringify(scope)} ${keys.join()}`,
    () => new Check(context, table, term, keys),
    () => PAUSED_CHECK_BYTES,
  );
  await advance(check, deadline);
  deadline.passed ||= check.skipped;
  return new Map(check.found);
}
