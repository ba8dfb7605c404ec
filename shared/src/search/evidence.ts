/** What the index can say about a query's words, beyond which messages hold them all. */
import { lookupOf, only, type Hunt } from "./candidates";
import { findHits, needOf, type Clock } from "./find-hits";
import type { LabelMatches } from "./labels";
import { Matcher } from "./matching/matcher";
import { expressionOf } from "./matching/needs";
import type { Term } from "./matching/terms";
import { chatRows, COMMON, lookupRows, matchingRows, quickPrefix } from "./index-rows";
import { bySession, countOf, type Hits, type Rows } from "./postings";
import { rarityOf } from "./rank";

/** A pasted stack trace has hundreds of words; past this many, only one message that holds them all is a match. */
const MAX_WORDS = 12;

export interface WordEvidence {
  rarity: number;
  /** Undefined for a common word. */
  hits?: Hits;
}

/** The first letter or two of a word being typed are common, without asking. */
function isBarelyBegun({ word }: Term): boolean {
  return Boolean(word?.prefix && word.token.length <= 2);
}

/** Whether so many messages match that a session's hits say nothing about it. A narrow filter makes them telling again. */
export function isEverywhere(hunt: Hunt): boolean {
  const { snapshot, matcher, sessions } = hunt;
  const isWide = 2 * sessions.size > snapshot.catalog.listings.length;
  const lookup = isWide && matcher.decided && lookupOf(hunt, needOf(hunt));
  return lookup ? lookupRows(snapshot, lookup, COMMON).length === COMMON : false;
}

export function weighWords({ snapshot, matcher, sessions }: Hunt, together: Hits): WordEvidence[] {
  if (matcher.terms.length === 1 || matcher.terms.length > MAX_WORDS)
    return matcher.terms.map(() => ({ rarity: 1, hits: together }));
  if (countOf(together) >= COMMON) return matcher.terms.map(() => ({ rarity: 1 }));
  const allMessages = snapshot.catalog.listings.reduce((sum, { messageCount }) => sum + messageCount, 0);
  return matcher.terms.map((term) => {
    if (!term.decided) return { rarity: rarityOf(countOf(together), allMessages), hits: together };
    if (isBarelyBegun(term)) return { rarity: rarityOf(1, 1) };
    const rows = chatRows(snapshot, expressionOf(term.need("chat")), COMMON);
    return rows.length < COMMON
      ? { rarity: rarityOf(rows.length, allMessages), hits: bySession(rows, sessions) }
      : { rarity: rarityOf(1, 1) };
  });
}

/** Hits that have the words side by side, and hits that have the word being typed whole. */
export function wellFormedHits(hunt: Hunt, sequence: Term[], together: Hits): { adjacent?: Hits; whole?: Hits } {
  const { snapshot, table } = hunt;
  const words = sequence.flatMap((term) => term.word ?? []);
  if (together.size === 0 || words.length > MAX_WORDS || countOf(together) > COMMON) return {};
  const among = (rows: Rows): Hits => bySession(rows, together);
  const parts = words.flatMap((word) => word.parts);
  const prefix = words.at(-1)?.prefix;
  const phrase = (): string =>
    prefix ? `"${parts.with(-1, quickPrefix(snapshot, parts.at(-1)!)).join(" ")}"*` : `"${parts.join(" ")}"`;
  return {
    adjacent: table === "chat" && parts.length > 1 ? among(chatRows(snapshot, phrase())) : undefined,
    whole: prefix
      ? among(matchingRows(snapshot, table, { need: { all: words.map(({ token }) => ({ token })) } }))
      : undefined,
  };
}

/** Sessions whose labels and conversation together hold every word, with each word's hits, the rarest word's first. */
export async function findSpread(
  hunt: Hunt,
  words: WordEvidence[],
  labels: LabelMatches | undefined,
  clock: Clock,
): Promise<Map<number, Rows[]>> {
  const { matcher } = hunt;
  const found = new Map<number, Rows[]>();
  if (matcher.terms.length > MAX_WORDS) return found;
  let { sessions } = hunt;
  const byRarity = [...matcher.terms.entries()].sort(([a], [b]) => (words[b]?.rarity ?? 0) - (words[a]?.rarity ?? 0));
  const hitsByWord: Hits[] = [];
  for (const [at, term] of byRarity) {
    const hits: Hits =
      matcher.terms.length > 1 ? await findHits({ ...hunt, matcher: new Matcher([term]), sessions }, clock) : new Map();
    hitsByWord.push(hits);
    const [names, places] = [labels?.names[at], labels?.places[at]];
    sessions = only(sessions, (key) => hits.has(key) || names?.has(key) || places?.has(key));
  }
  for (const term of matcher.excluded) {
    const hits = await findHits({ ...hunt, matcher: new Matcher([term]), sessions }, clock);
    sessions = only(sessions, (key) => !hits.has(key) && !labels?.excluded.has(key));
  }
  for (const key of sessions.keys())
    found.set(
      key,
      hitsByWord.flatMap((hits) => hits.get(key) ?? []),
    );
  return found;
}
