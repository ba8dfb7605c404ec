/** Matches the sessions' titles, tags, branches and projects, with MiniSearch. */
import MiniSearch, { type SearchResult } from "minisearch";
import { tokensOf } from "../../base/words";
import { intersection, union, type Rows } from "../../index/row-lists";
import { leavesOf, type TokenQuery } from "../../index/token-query";
import type { Catalog, Listing } from "../../sessions/catalog";
import { cached } from "../cache";
import { advance, type SearchContext } from "../context";
import { FoldedText, type Edge } from "../matching/folded-text";
import type { Term } from "../matching/terms";
import { tryEach } from "../matching/time-limit";
import { slipsAllowed, swapsOf } from "../matching/typos";
import { LabelText, nameOf, projectLabel, type LabelField, type LabelMatches } from "./label-text";

/** Titles get only part of the time, so that a slow pattern still reaches the messages. */
const PATTERN_MS = 1000;

/** The sessions whose labels hold a word that the typed one may be a typo of, and those words. */
interface TypoMatches {
  matches: LabelMatches;
  words: string[];
}

/**
 * MiniSearch holds the words of labels, each once however many sessions use it. Indexing them all would take longer than
 * the search that needs it, so a word is added when a query first may match it: when it contains a piece of the query.
 */
class LabelIndex {
  private readonly engine = new MiniSearch<{ word: string }>({
    idField: "word",
    fields: ["word"],
    tokenize: tokensOf,
    processTerm: (token) => token,
    searchOptions: { tokenize: (token) => [token] },
  });
  private labels = new LabelText([]);

  constructor(private readonly catalog: Catalog) {}

  match(query: TokenQuery): LabelMatches {
    // A joint has its own spelling of what joins its two words.
    const pieces = leavesOf(query).flatMap((leaf) => ("token" in leaf ? leaf.token.split(/[-_./#]/).slice(-1) : []));
    const words = this.add(pieces, "part");
    // The parts of a term may be different words of one label.
    const labelsMatching = (part: TokenQuery): Rows => {
      if ("fragment" in part) throw new Error("MiniSearch cannot look inside words");
      if ("any" in part) return union(part.any.map(labelsMatching));
      if ("all" in part) return intersection(part.all.map(labelsMatching));
      return labelsHolding(this.engine.search(part.token, { prefix: Boolean(part.prefix) }), words);
    };
    return this.labels.sessionsOf(labelsMatching(query));
  }

  matchWithTypos(word: string, slips: number): TypoMatches {
    // With one piece more than there are slips, some piece is whole.
    const cut = (at: number): number => Math.round((at * word.length) / (slips + 1));
    const pieces = Array.from({ length: slips + 1 }, (_, at) => word.slice(cut(at), cut(at + 1)));
    const swaps = swapsOf(word);
    const words = this.add([...pieces, ...swaps], "anywhere");
    const found = this.engine
      .search({ combineWith: "OR", queries: [{ queries: [word], fuzzy: slips }, ...swaps] })
      .filter(({ id }) => words.has(id as string));
    return {
      matches: this.labels.sessionsOf(labelsHolding(found, words)),
      words: [...new Set(found.flatMap(({ terms }) => terms))],
    };
  }

  /** Returns the labels that have those words now. MiniSearch may also know words that none has any more. */
  private add(pieces: string[], start: Edge): Map<string, number[]> {
    const { listings } = this.catalog;
    if (listings !== this.labels.listings) this.labels = new LabelText(listings);
    const words = this.labels.wordsContaining(pieces, start);
    for (const word of words.keys()) if (!this.engine.has(word)) this.engine.add({ word });
    return words;
  }
}

function labelsHolding(found: SearchResult[], words: Map<string, number[]>): Rows {
  return new Float64Array(found.flatMap(({ id }) => words.get(id as string) ?? [])).sort();
}

const indexes = new WeakMap<Catalog, LabelIndex>();

function labelIndex(catalog: Catalog): LabelIndex {
  if (!indexes.has(catalog)) indexes.set(catalog, new LabelIndex(catalog));
  return indexes.get(catalog)!;
}

/** For phrases and switches, which tokens cannot decide. A branch or a project that sessions share is read once. */
function labelReader(term: Term): (listing: Listing) => LabelField | undefined {
  const holds = (text: string): boolean => term.find(new FoldedText(text), "chat", 1).length > 0;
  const [branches, projects] = [new Map<string, boolean>(), new Map<string, boolean>()];
  return (listing) => {
    if (holds(nameOf(listing))) return "name";
    if (term.unbounded) return undefined;
    const { branch = "", projectPath = "" } = listing;
    if (!branches.has(branch)) branches.set(branch, holds(branch));
    if (!projects.has(projectPath)) projects.set(projectPath, holds(projectLabel(listing)));
    return branches.get(branch) ? "branch" : projects.get(projectPath) ? "project" : undefined;
  };
}

export async function matchLabels({ catalog, deadline }: SearchContext, term: Term): Promise<LabelMatches> {
  if (term.decided)
    return cached(
      catalog,
      `labels ${term.key}`,
      () => labelIndex(catalog).match(term.query("chat")),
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

export function matchLabelsWithTypos(catalog: Catalog, word: string): TypoMatches {
  const slips = slipsAllowed(word);
  if (slips === 0) return { matches: new Map(), words: [] };
  return cached(catalog, `typos ${word}`, () => labelIndex(catalog).matchWithTypos(word, slips));
}
