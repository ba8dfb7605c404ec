/** A search runs one way: parse (query/), retrieve (retrieve/), rank (rank.ts), verify (verify.ts) and present. */
import type { SearchRequest, SearchResult } from "../api";
import { LeftoffError } from "../base/errors";
import { isUnspaced } from "../base/words";
import type { Listing } from "../sessions/catalog";
import type { Services } from "../sessions/services";
import { arrange } from "./arrange";
import { DEADLINE_MS, type SearchContext } from "./context";
import { rankedMatches, type Matches } from "./matches";
import { Proximity, proximityTo } from "./proximity";
import { parseQuery, type ParsedQuery } from "./query/parse";
import { describeMatches, hitTimes } from "./result-rows";
import { directMatches } from "./retrieve/direct";
import { Findings } from "./retrieve/findings";
import { asksForMeaning, startFinding, type MeaningFinder, type MeaningSource } from "./retrieve/meaning";
import { correctSpelling } from "./spelling";

const PAGE_SIZE = 50;

type SearchServices = Pick<Services, "index" | "sessions" | "projects"> & { meaning?: MeaningSource };

/** A continuation is a longer deadline. In the process that gave it, the paused check also goes on where it was. */
function budgetOf({ continuation }: SearchRequest): number {
  if (continuation === undefined) return DEADLINE_MS;
  if (!/^\d{1,9}$/.test(continuation))
    throw new LeftoffError("That is not a continuation. Use the one that the partial search gave.");
  return Number(continuation);
}

/** One letter is in nearly every message, so it only narrows the list by title. */
function isOneLetter({ terms, text }: ParsedQuery): boolean {
  return Boolean(terms[0]?.word?.prefix) && text.length === 1 && !isUnspaced(text);
}

function admittedListings(listings: Listing[], query: ParsedQuery, all: boolean | undefined): Listing[] {
  return listings.filter((listing) => {
    const { messageCount, scripted, continuedIn, pinned, id } = listing;
    const isEmpty = messageCount === 0 && !query.statuses.includes("empty") && id !== query.text.trim();
    return (all || pinned || !(isEmpty || ((scripted || continuedIn) && !query.isSearch))) && query.admits(listing);
  });
}

export async function search(
  services: SearchServices,
  request: SearchRequest,
  signal?: AbortSignal,
): Promise<SearchResult> {
  const result = await searchAsTyped(services, request, signal, true);
  // In pasted code, a "#" before more words starts a comment.
  const uncommented = request.query.replace(/(^|\s)#(?=\s+[^\s:]+(\s|$))/g, "$1");
  if (result.total > 0 || result.partial || request.regex || request.exact || uncommented === request.query)
    return result;
  return searchAsTyped(services, { ...request, query: uncommented }, signal, true);
}

async function searchAsTyped(
  services: SearchServices,
  request: SearchRequest,
  signal: AbortSignal | undefined,
  mayCorrect: boolean,
  /** Of the query as it was typed: a word that is not in the history may still be one that the model knows. */
  typedMeaning?: MeaningFinder,
): Promise<SearchResult> {
  const { index, sessions, projects } = services;
  const { catalog } = sessions;
  const { offset = 0, limit = PAGE_SIZE, sort = "relevance", all, here } = request;
  const budgetMs = budgetOf(request);
  const deadline = { atMs: Date.now() + budgetMs, signal, passed: false };
  const query = await parseQuery(services, request);
  const context: SearchContext = { index, catalog, scope: query.scope, deadline };
  const proximity = proximityTo(projects, request.folders);
  const isHere = (listing: Listing): boolean => !here || proximity(listing) > Proximity.Elsewhere;
  const isOnShelf = (listing: Listing): boolean =>
    !(all || query.statuses.includes("archived")) && Boolean(listing.archived);
  const isShown = (listing: Listing): boolean => isHere(listing) && !isOnShelf(listing);
  const admitted = admittedListings(catalog.listings, query, all);
  const ranked = query.terms.length > 0 && !isOneLetter(query);
  const quick = Boolean(request.quick) && limit > 0 && sort === "relevance";
  const findMeaning =
    typedMeaning ??
    (services.meaning && sort === "relevance" && asksForMeaning(query)
      ? startFinding(services.meaning, query.text, quick)
      : undefined);

  const find = (listings: Listing[]): Promise<Findings> => {
    const keys = listings.map(({ key }) => key);
    return ranked ? Findings.of(context, query, keys, quick) : Findings.ofTitles(context, query, keys);
  };
  // Verifying takes time, so sessions elsewhere are verified only when there is nothing here.
  const isVerified = query.required.some((term) => !term.decided);
  let findings = await find(here && isVerified ? admitted.filter(isHere) : admitted);
  if (here && isVerified && findings.keys.length === 0 && !deadline.passed) {
    findings = await find(admitted);
    deadline.passed = false;
  }

  const direct = directMatches(services, query.text, ranked ? admitted : []);
  const spelling =
    mayCorrect && ranked && direct.size === 0 && correctSpelling(context, request.query, query, findings.evidence);
  if (spelling) {
    const result = await searchAsTyped(services, { ...request, query: spelling.query }, signal, false, findMeaning);
    const isBetter = result.sessions.some(({ missing = [] }) => !missing.some((word) => spelling.words.includes(word)));
    if (isBetter || (result.total > 0 && offset > 0)) return { ...result, corrected: spelling.query };
  }

  const left = (): Listing[] => findings.keys.map((key) => catalog.byKey.get(key)!);
  const meaning = await findMeaning?.(
    context,
    left()
      .filter(isShown)
      .map(({ key }) => key),
  );
  // The index may have moved on while the model loaded.
  if (meaning) findings.keys = findings.keys.filter((key) => catalog.byKey.has(key));
  const unranked = (listings: Listing[]): Pick<Matches, "shown" | "hidden"> => ({
    shown: listings.filter(isShown),
    hidden: listings.filter((listing) => !isShown(listing)),
  });
  const matches: Partial<Matches> & Pick<Matches, "shown" | "hidden"> = ranked
    ? await rankedMatches(context, query, findings, {
        proximity,
        isShown,
        enough: quick ? offset + limit : Infinity,
        earliest: sort === "oldest",
        closeness: meaning?.closeness,
      })
    : unranked(left());
  const isFull = (listing: Listing): boolean => (matches.full?.has(listing.key) ?? true) || direct.has(listing);
  let shown = direct.size ? [...new Set([...direct.keys(), ...matches.shown])] : matches.shown;
  // Any other order would bury the matches among the near ones.
  if (sort !== "relevance" && shown.some(isFull)) shown = shown.filter(isFull);
  const hidden = matches.hidden.filter((listing) => !direct.has(listing) && (isFull(listing) || !shown.some(isFull)));

  const timesFor = async (listings: Listing[], which: "max" | "min"): Promise<Map<number, number | null>> =>
    ranked ? hitTimes(index, findings, listings, which) : new Map();
  let newest = await timesFor(sort === "time" ? shown : [], "max");
  const first = await timesFor(sort === "oldest" ? shown : [], "min");
  const shownAtMs = ({ key, lastActiveAtMs }: Listing): number => newest.get(key) ?? lastActiveAtMs;
  const firstAtMs = ({ key, startedAtMs }: Listing): number => first.get(key) ?? startedAtMs;
  const arranged = arrange(services, request, shown, { ranked, proximity, shownAtMs, firstAtMs });
  const page = arranged.listings.slice(offset, limit ? offset + limit : undefined);
  const described = await describeMatches(page, findings, matches, direct);
  if (sort !== "time") newest = await timesFor(page, "max");

  return {
    total: shown.length,
    nearCount: shown.filter((listing) => !isFull(listing)).length,
    sessions: sessions.describe(page).map((session, at) => {
      const listing = page[at]!;
      const shownAt = new Date((sort === "oldest" ? firstAtMs : shownAtMs)(listing)).toISOString();
      return Object.assign(session, described[at]!, { shownAt, section: arranged.sectionOf(listing) });
    }),
    counted: (matches.counted ?? true) && !findings.isIncomplete && !meaning?.isPending,
    ...(meaning?.failure && { meaningFailure: meaning.failure }),
    ...(meaning?.isPending && { meaningPending: true }),
    ...(deadline.passed && { partial: true, continuation: String(2 * budgetMs) }),
    archivedCount: hidden.filter(isHere).length,
    elsewhereCount: hidden.filter((listing) => !isHere(listing) && !isOnShelf(listing)).length,
  };
}
