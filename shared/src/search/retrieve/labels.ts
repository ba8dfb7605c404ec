/** Matches the sessions' titles, tags, branches and projects, with MiniSearch. */
import MiniSearch, { type Query } from "minisearch";
import { tokensOf } from "../../base/words";
import { leavesOf, type TokenQuery } from "../../index/token-query";
import type { Catalog, Listing } from "../../sessions/catalog";
import { cached } from "../cache";
import { advance, type SearchContext } from "../context";
import { FoldedText } from "../matching/folded-text";
import type { Term } from "../matching/terms";
import { tryEach } from "../matching/time-limit";
import { slipsAllowed, swapsOf } from "../matching/typos";
import { FIELDS, labelsOf, LabelText, nameOf, type LabelField, type LabelMatches } from "./label-text";

/** Titles get only part of the time, so that a slow pattern still reaches the messages. */
const PATTERN_MS = 1000;
/** What more labels may hold, such as a first letter, is found sooner by reading them. */
const MOST_INDEXED_AT_ONCE = 60;

/**
 * Indexing every label would take longer than the search that needs it. So a session's labels are added when a query
 * first may match them, which it can only if they contain some piece of it.
 */
class LabelIndex {
  private readonly engine = new MiniSearch({
    fields: [...FIELDS],
    tokenize: tokensOf,
    processTerm: (token) => token,
    searchOptions: { tokenize: (token) => [token] },
  });
  private readonly indexed = new Set<Listing>();
  private labels = new LabelText([]);

  constructor(private readonly catalog: Catalog) {}

  /** A catalog keeps the listing of a session that has not changed. */
  get text(): LabelText {
    const { listings, byKey } = this.catalog;
    if (listings === this.labels.listings) return this.labels;
    for (const listing of this.indexed)
      if (byKey.get(listing.key) !== listing && this.indexed.delete(listing)) this.engine.remove(labelsOf(listing));
    return (this.labels = new LabelText(listings));
  }

  /** With the words that matched. */
  search(query: Query, candidates: Listing[]): { matches: LabelMatches; words: string[] } {
    for (const listing of candidates) {
      if (!this.indexed.has(listing)) this.engine.add(labelsOf(listing));
      this.indexed.add(listing);
    }
    const [matches, words] = [new Map<number, LabelField>(), new Set<string>()];
    for (const { id, match, terms } of this.engine.search(query)) {
      matches.set(
        id as number,
        FIELDS.find((field) => terms.some((word) => match[word]!.includes(field)))!,
      );
      for (const word of terms) words.add(word);
    }
    return { matches, words: [...words] };
  }
}

const indexes = new WeakMap<Catalog, LabelIndex>();

function labelIndex(catalog: Catalog): LabelIndex {
  if (!indexes.has(catalog)) indexes.set(catalog, new LabelIndex(catalog));
  return indexes.get(catalog)!;
}

function miniSearchQuery(query: TokenQuery): Query {
  if ("token" in query) return { queries: [query.token], prefix: Boolean(query.prefix) };
  if ("fragment" in query) throw new Error("MiniSearch cannot look inside words");
  return "all" in query
    ? { combineWith: "AND", queries: query.all.map(miniSearchQuery) }
    : { combineWith: "OR", queries: query.any.map(miniSearchQuery) };
}

/** Reads labels without the index. Many sessions share a branch or a project, and each of those is read once. */
function labelReader(term: Term): (listing: Listing) => LabelField | undefined {
  const holds = (text: string): boolean => term.find(new FoldedText(text), "chat", 1).length > 0;
  const [branches, projects] = [new Map<string, boolean>(), new Map<string, boolean>()];
  return (listing) => {
    if (holds(nameOf(listing))) return "name";
    if (term.unbounded) return undefined;
    const { branch = "", projectPath = "" } = listing;
    if (!branches.has(branch)) branches.set(branch, holds(branch));
    if (!projects.has(projectPath)) projects.set(projectPath, holds(labelsOf(listing).project));
    return branches.get(branch) ? "branch" : projects.get(projectPath) ? "project" : undefined;
  };
}

function matchTokens(catalog: Catalog, term: Term): LabelMatches {
  const [index, query] = [labelIndex(catalog), term.query("chat")];
  // A joint has its own spelling of what joins its two words.
  const pieces = leavesOf(query).flatMap((leaf) => ("token" in leaf ? leaf.token.split(/[-_./#]/).slice(-1) : []));
  const candidates = index.text.containing(pieces, MOST_INDEXED_AT_ONCE + 1);
  if (candidates.length <= MOST_INDEXED_AT_ONCE) return index.search(miniSearchQuery(query), candidates).matches;
  const isOneWord = "any" in query && query.any.every((form) => "token" in form);
  if (isOneWord) return index.text.matches(term);
  const [matches, fieldOf] = [new Map<number, LabelField>(), labelReader(term)];
  for (const listing of index.text.containing(pieces)) {
    const field = fieldOf(listing);
    if (field) matches.set(listing.key, field);
  }
  return matches;
}

export async function matchLabels({ catalog, deadline }: SearchContext, term: Term): Promise<LabelMatches> {
  if (term.decided)
    return cached(
      catalog,
      `labels ${term.key}`,
      () => matchTokens(catalog, term),
      (matches) => 50 * matches.size,
    );
  const [matches, fieldOf] = [new Map<number, LabelField>(), labelReader(term)];
  const attempt = (listing: Listing): void => {
    const field = fieldOf(listing);
    if (field) matches.set(listing.key, field);
  };
  const share = { ...deadline, atMs: Math.min(deadline.atMs, Date.now() + PATTERN_MS) };
  await advance(
    tryEach(term, catalog.listings, attempt, () => (share.passed = true)),
    share,
  );
  deadline.passed ||= share.passed;
  return matches;
}

/** The sessions whose labels hold a word that this one may be a typo of, and those words. */
export function matchLabelsWithTypos(catalog: Catalog, word: string): ReturnType<LabelIndex["search"]> {
  const fuzzy = slipsAllowed(word);
  if (fuzzy === 0) return { matches: new Map(), words: [] };
  const [index, swaps] = [labelIndex(catalog), swapsOf(word)];
  // With one piece more than there are slips, some piece is whole.
  const cut = (at: number): number => Math.round((at * word.length) / (fuzzy + 1));
  const pieces = Array.from({ length: fuzzy + 1 }, (_, at) => word.slice(cut(at), cut(at + 1)));
  const query: Query = { combineWith: "OR", queries: [{ queries: [word], fuzzy }, ...swaps] };
  return cached(catalog, `typos ${word}`, () => index.search(query, index.text.containing([...pieces, ...swaps])));
}
