/** What the index can say about a query's words, beyond which messages hold them all. */
import { INDEXED_PREFIX_LENGTH } from "../store/index-file";
import type { Listing } from "../store/reading/catalog";
import type { Hunt } from "./candidates";
import { findHits, type Clock } from "./find-hits";
import type { LabelMatches } from "./labels";
import { Matcher } from "./matching/matcher";
import { expressionOf } from "./matching/needs";
import type { Term } from "./matching/terms";
import { bySession, chatRows, countOf, matchingRows, type Hits, type Rows } from "./postings";
import { rarityOf } from "./rank";

/** A word in more messages than this says little, and costs the most to look at closely. */
const COMMON = 8000;
/** A pasted stack trace has hundreds of words; past this many, only one message that holds them all is a match. */
const MAX_WORDS = 12;
/** Looking one session up costs about as much as reading this many sessions' rows of a common word. */
const LOOKUP_COST = 50;

export interface WordEvidence {
  rarity: number;
  /** Undefined for a common word. */
  hits?: Hits;
}

/** The first letter or two of a word being typed are common, without asking. */
function isBarelyBegun({ word }: Term): boolean {
  return Boolean(word?.prefix && word.token.length <= 2);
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
  if (together.size === 0 || words.length > MAX_WORDS || countOf(together) > 2 * COMMON) return {};
  const among = (rows: Rows): Hits => bySession(rows, together);
  const parts = words.flatMap((word) => word.parts);
  const prefix = words.at(-1)?.prefix;
  return {
    adjacent:
      table === "chat" && parts.length > 1
        ? among(chatRows(snapshot, `"${parts.join(" ")}"${prefix ? "*" : ""}`))
        : undefined,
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
  const { snapshot, matcher } = hunt;
  const found = new Map<number, Rows[]>();
  if (matcher.terms.length > MAX_WORDS) return found;
  let sessions: Map<number, Listing> = hunt.sessions;
  const keep = (test: (key: number) => boolean): void =>
    void (sessions = new Map([...sessions].filter(([key]) => test(key))));

  for (const [at, term] of [...matcher.terms.entries()].sort(
    ([a], [b]) => (words[b]?.rarity ?? 0) - (words[a]?.rarity ?? 0),
  )) {
    // FTS5 gathers all the words of a long prefix again for each lookup.
    const quickToLookUp = term.word && (!term.word.prefix || term.word.token.length <= INDEXED_PREFIX_LENGTH);
    const oneByOne =
      quickToLookUp && !words[at]?.hits && sessions.size * LOOKUP_COST < snapshot.catalog.listings.length;
    const hits: Hits =
      matcher.terms.length > 1
        ? await findHits({ ...hunt, matcher: new Matcher([term]), sessions, oneByOne }, clock)
        : new Map();
    keep((key) => hits.has(key) || Boolean(labels?.names[at]?.has(key) || labels?.places[at]?.has(key)));
    for (const key of sessions.keys()) {
      const rows = hits.get(key);
      found.set(key, [...(found.get(key) ?? []), ...(rows ? [rows] : [])]);
    }
  }
  for (const term of matcher.excluded) {
    const hits = await findHits({ ...hunt, matcher: new Matcher([term]), sessions }, clock);
    keep((key) => !hits.has(key) && !labels?.excluded.has(key));
  }
  return new Map([...found].filter(([key]) => sessions.has(key)));
}
