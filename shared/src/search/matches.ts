/** The sessions that match a query, best first: retrieved, ranked, and verified as far as the page needs. */
import type { Listing } from "../sessions/catalog";
import type { SearchContext } from "./context";
import { withoutRepeatingForks } from "./forks";
import { Passages } from "./passages";
import type { Proximity } from "./proximity";
import type { ParsedQuery } from "./query/parse";
import { byScore, liftedBySequence, rank, type Ranked } from "./rank";
import type { Findings } from "./retrieve/findings";
import type { Closeness } from "./retrieve/meaning";

/** How many of the first sessions have their best passage read, to be ranked by it. */
const RERANKED = 20;
const FEWEST_WIDESPREAD = 30;

export interface Wanted {
  proximity(listing: Listing): Proximity;
  isShown(listing: Listing): boolean;
  /** It may stop when it has this many. */
  enough: number;
  /** Of passages that cover as much, the first is shown. */
  earliest: boolean;
  closeness?: Closeness;
}

export interface Matches {
  shown: Listing[];
  hidden: Listing[];
  /** The keys of those that hold every term. */
  full: Set<number>;
  /** Every session was looked at. */
  counted: boolean;
  passages: Passages;
  /** Those that are close to the query in meaning. */
  similar?: Closeness["similar"];
}

/** One word that a third of the sessions use does not make a near match, unless it is half the query and in a label. */
function nearEnough({ keys, evidence }: Findings, sessionCount: number): Set<number> {
  const widespread = Math.max(FEWEST_WIDESPREAD, sessionCount / 3);
  const worths = evidence.map(({ clues }) => ((clues[0]?.chat?.size ?? Infinity) > widespread ? 0.5 : 1));
  const tellingLabels = evidence.map(({ labels }) => labels).filter(({ size }) => size <= widespread);
  return new Set(
    keys.filter((key) => {
      if (evidence.length === 2 && tellingLabels.some((labels) => labels.has(key))) return true;
      let worth = 0;
      for (let at = 0; at < evidence.length && worth < 1; at++) if (evidence[at]!.isIn(key)) worth += worths[at]!;
      return worth >= 1;
    }),
  );
}

export async function rankedMatches(
  context: SearchContext,
  query: ParsedQuery,
  findings: Findings,
  { proximity, isShown, enough, earliest, closeness }: Wanted,
): Promise<Matches> {
  const { catalog } = context;
  const { evidence } = findings;
  const required = evidence.filter(({ term }) => query.required.includes(term));
  const near = required.length < evidence.length ? nearEnough(findings, catalog.listings.length) : new Set<number>();
  const readWhole = evidence.filter((each) => each.isReadWhole());
  const mayHoldAll = (key: number): boolean => readWhole.every((each) => each.isIn(key));
  const candidates = findings.keys.filter((key) => near.has(key) || mayHoldAll(key));
  const passages = new Passages(context, evidence, earliest);
  const quoting = await passages.readQuotations(query, candidates);
  // Whoever pastes a text wants the place where it stood.
  const meaning = quoting.size ? undefined : closeness;
  for (const key of meaning?.similar.keys() ?? []) {
    near.add(key);
    if (!candidates.includes(key)) candidates.push(key);
  }
  const quoted = (key: number): number => (quoting.size && quoting.has(key) ? passages.of(key)!.sequence : 0);
  const ranked = rank(
    candidates.map((key) => catalog.byKey.get(key)!),
    passages.clues,
    { history: catalog, proximity, quoted, meaning, nowMs: Date.now() },
  );

  let candidateKeys: Set<number> | undefined;
  const mayBeListed = (listing: Listing): boolean =>
    (candidateKeys ??= new Set(candidates)).has(listing.key) && isShown(listing);
  const [full, listed, hidden] = [new Set<number>(), [] as Ranked[], [] as Listing[]];
  const step = readWhole.length === evidence.length ? Infinity : Math.max(enough, RERANKED);
  let done = 0;
  for (let size = Math.ceil(1.5 * step); done < ranked.length && listed.length < step; size *= 4) {
    const batch = ranked.slice(done, (done = Math.min(done + size, ranked.length)));
    const allowed = await findings.holding(
      batch.map(({ listing }) => listing.key),
      required,
    );
    for (const key of await findings.holding(allowed)) full.add(key);
    const matching = allowed.filter((key) => full.has(key) || near.has(key)).map((key) => catalog.byKey.get(key)!);
    const shown = new Set(await withoutRepeatingForks(matching.filter(isShown), catalog, findings, mayBeListed));
    for (const match of batch) if (shown.has(match.listing)) listed.push(match);
    for (const listing of matching) if (!isShown(listing)) hidden.push(listing);
  }

  if (query.scored.length > 1) listed.unshift(...(await reranked(listed.splice(0, RERANKED), findings, passages)));
  return {
    shown: listed.map(({ listing }) => listing),
    hidden,
    full,
    counted: done === ranked.length,
    passages,
    similar: meaning?.similar,
  };
}

async function reranked(leaders: Ranked[], findings: Findings, passages: Passages): Promise<Ranked[]> {
  const keys = leaders.map(({ listing }) => listing.key);
  await findings.lookUp(keys);
  await passages.read(keys);
  return leaders
    .map((leader) => liftedBySequence(leader, passages.of(leader.listing.key)?.sequence ?? 0))
    .sort(byScore);
}
