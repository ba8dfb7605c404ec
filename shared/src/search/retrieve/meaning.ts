/**
 * The sessions that are closest to a query in meaning. Every session's own vector is compared, and then the passages of
 * the best few. A session's similarity is the mean of its own and that of its closest passage.
 */
import { setTimeout as sleep } from "node:timers/promises";
import type { Environment } from "../../base/environment";
import { hashOf } from "../../base/hash";
import { sessionKey } from "../../base/session-ref";
import { similarityOf } from "../../base/vector";
import { readMessages, type StoredMessage } from "../../index/reading/messages";
import { startOfLast } from "../../index/reading/select-rows";
import { firstRow } from "../../index/rows";
import { TITLE_POSITION, Vectors, type PassagePlace } from "../../index/vectors";
import type { Embed } from "../../meaning/model";
import { passageTexts } from "../../meaning/passages";
import { cached } from "../cache";
import type { SearchContext } from "../context";
import type { ParsedQuery } from "../query/parse";
import { narrowsRows, picksMessages } from "../query/scope";
import type { Findings } from "./findings";

const COMPARED_CLOSELY = 50;
/** A query on a subject that no session has comes to between 0.15 and 0.25. */
const LEAST_SIMILARITY = 0.25;
const MAX_SIMILAR = 10;
const KEYSTROKE_PATIENCE_MS = 100;
const LONGEST_QUERY = 400;
/** Whoever types an identifier, a path or an error code remembers the words. */
const CODE = /[_/\\]|\d{3}|\w\.\w|^\p{Ll}+\p{Lu}|\p{Lu}{6}/u;

export interface QueryEmbedder {
  identity: string;
  /** It answers in milliseconds. */
  isWarm: boolean;
  embed: Embed;
}

export interface MeaningSource {
  environment: Environment;
  embedder(): QueryEmbedder;
  /** Words a failure for the user. */
  explain(error: unknown): string;
}

export interface Closeness {
  /** How much more similar it is than the least of those compared closely. Undefined when it has no vector yet. */
  lead(key: number): number | undefined;
  bestLead: number;
  /** The sessions that are close enough to be listed without any of the words, each with its closest passage. */
  similar: Map<number, PassagePlace>;
}

export interface MeaningFound {
  closeness?: Closeness;
  /** A keystroke did not wait for the model. */
  isPending?: boolean;
  failure?: string;
}

/** Whatever goes wrong in it, the search goes on by words. */
export type MeaningFinder = (context: SearchContext, keys: number[]) => Promise<MeaningFound>;

export function asksForMeaning({ required, scored, text, scope }: ParsedQuery): boolean {
  const isProse = scored.length > 1 && text.length <= LONGEST_QUERY && !scored.some(({ typed }) => CODE.test(typed));
  return isProse && required.length === 0 && scope.kinds.includes("text");
}

function scopeTest({ index, scope }: SearchContext, key: number): (passage: PassagePlace) => boolean {
  const from = scope.last ? startOfLast(index, key, scope.last) : 0;
  const until = scope.notLast ? startOfLast(index, key, scope.notLast) : Infinity;
  return ({ position, role, atMs }) => {
    if (!role) return !picksMessages(scope) && !narrowsRows(scope);
    const row = firstRow(key) + position;
    const isInPeriod = atMs === null || (atMs >= scope.sinceMs && atMs < scope.untilMs);
    return scope.roles.includes(role) && isInPeriod && row >= from && row < until;
  };
}

function closenessTo(query: Int8Array, vectors: Vectors, context: SearchContext, keys: number[]): Closeness {
  const { catalog } = context;
  const ofSessions = vectors.ofSessions();
  // Making each name again, and hashing it, would take longer than comparing its vector.
  const names = cached(
    catalog,
    "session names",
    () => new Map(catalog.listings.map((listing) => [listing.key, sessionKey(listing)])),
    ({ size }) => 120 * size,
  );
  const vectorOf = (key: number): Int8Array | undefined => ofSessions.get(names.get(key) ?? "");
  const embedded = keys.filter(vectorOf);
  const wholes = new Float64Array(embedded.map((key) => similarityOf(query, vectorOf(key)!)));
  const leastWhole = wholes.toSorted().at(-COMPARED_CLOSELY) ?? -Infinity;
  const closest = embedded
    .filter((_, at) => wholes[at]! >= leastWhole)
    .map((key) => ({ key, name: names.get(key)!, whole: similarityOf(query, vectorOf(key)!) }))
    .sort((a, b) => b.whole - a.whole)
    .slice(0, COMPARED_CLOSELY)
    .flatMap(({ key, name, whole }) => {
      const passages = vectors
        .ofPassages(name)
        .filter(scopeTest(context, key))
        .map((passage) => ({ passage, similarity: similarityOf(query, passage.vector) }))
        .sort((a, b) => b.similarity - a.similarity);
      const [best] = passages;
      if (!best) return [];
      const shown = passages.find(({ passage }) => passage.position !== TITLE_POSITION) ?? best;
      // The session's own vector also stands for what a filter has left out.
      const similarity =
        ((narrowsRows(context.scope) ? Math.min(whole, best.similarity) : whole) + best.similarity) / 2;
      return { key, passage: shown.passage, similarity };
    })
    .sort((a, b) => b.similarity - a.similarity);

  const least = closest.at(-1)?.similarity ?? 0;
  const leads = new Map(closest.map(({ key, similarity }) => [key, similarity - least]));
  const similar = closest.slice(0, MAX_SIMILAR).filter(({ similarity }) => similarity >= LEAST_SIMILARITY);
  return {
    lead: (key) => leads.get(key) ?? (vectorOf(key) && 0),
    bestLead: (closest[0]?.similarity ?? 0) - least,
    similar: new Map(similar.map(({ key, passage }) => [key, passage])),
  };
}

/** The model works on it while the words are looked up. A keystroke does not wait for the model to load. */
export function startFinding(source: MeaningSource, text: string, quick: boolean): MeaningFinder {
  const started = (async () => {
    const { identity, isWarm, embed } = source.embedder();
    const embedding = embed(text.trim());
    const patienceMs = isWarm ? KEYSTROKE_PATIENCE_MS : 0;
    return { identity, embedding: await (quick ? Promise.race([embedding, sleep(patienceMs, undefined)]) : embedding) };
  })();
  started.catch(() => {});

  return async (context, keys) => {
    const startedAtMs = Date.now();
    try {
      const { identity, embedding } = await started;
      if (!embedding) return { isPending: true };
      if (!embedding.isUnderstood) return {};
      const query = Int8Array.from(embedding.vector);
      const { environment } = source;
      return { closeness: await Vectors.use(environment, identity, (each) => closenessTo(query, each, context, keys)) };
    } catch (error) {
      return { failure: source.explain(error) };
    } finally {
      context.deadline.atMs += Date.now() - startedAtMs;
    }
  };
}

/** A session that has most of the words is better shown by those. */
export function lacksMostWords(findings: Findings, key: number): boolean {
  return 2 * findings.missingIn(key).length >= findings.evidence.length;
}

/** Its message, with only the passage as its text. Undefined for a title, and for a text that has since changed. */
export async function readPassage(
  { index }: Pick<SearchContext, "index">,
  key: number,
  { position, hash }: PassagePlace,
): Promise<StoredMessage | undefined> {
  if (position === TITLE_POSITION) return undefined;
  for await (const { row, message } of readMessages(index, [firstRow(key) + position])) {
    const text = passageTexts(message.text, message.role).find((each) => hashOf(each) === hash);
    if (text) return { row, message: { ...message, text } };
  }
  return undefined;
}
