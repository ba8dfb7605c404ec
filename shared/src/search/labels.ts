/** A session's title, tags, project and branch, as things to match. */
import type { Listing } from "../store/reading/catalog";
import { projectOf, type Snapshot } from "../store/reading/snapshot";
import { tokensOf } from "../store/words";
import { advance, type Clock } from "./find-hits";
import { FoldedText } from "./matching/folded-text";
import type { Matcher } from "./matching/matcher";
import { wordTerm, type Term } from "./matching/terms";
import { Memory } from "./postings";
import { closeSpellings, mayBeTypo } from "./typos";

interface Labels {
  key: number;
  /** The title and the tags. */
  name: FoldedText;
  /** The project and the branch. */
  place: FoldedText;
}

/** For each term, the keys of the sessions whose labels hold it. */
export interface LabelMatches {
  names: Set<number>[];
  places: Set<number>[];
  /** Sessions whose name holds an excluded word. */
  excluded: Set<number>;
}

const labelsByListing = new WeakMap<Listing, Labels>();
const allLabels = new Memory<Labels[]>(() => false);
const vocabularies = new Memory<string[]>(() => false);

/** Many sessions share a project and a branch. */
const places = new Map<string, FoldedText>();

function placeOf(listing: Listing): FoldedText {
  const key = `${listing.projectPath}\n${listing.branch}`;
  const place =
    places.get(key) ?? new FoldedText(`${listing.projectPath ? projectOf(listing) : ""}\n${listing.branch ?? ""}`);
  places.set(key, place);
  return place;
}

function labelsOf(listing: Listing): Labels {
  let labels = labelsByListing.get(listing);
  if (!labels) {
    const name = listing.tags?.length ? [listing.title, ...listing.tags].join("\n") : listing.title;
    labelsByListing.set(listing, (labels = { key: listing.key, name: new FoldedText(name), place: placeOf(listing) }));
  }
  return labels;
}

function labelsIn(snapshot: Snapshot): Labels[] {
  return allLabels.get(snapshot, "", () => snapshot.catalog.listings.map(labelsOf));
}

function holds(term: Term, text: FoldedText): boolean {
  // Most labels lack the word, and this finds that out soonest.
  return (!term.word || text.folded.includes(term.word.parts[0] ?? "")) && term.find(text, "chat", 1).length > 0;
}

/** A prefix finds most plurals and past tenses, but "retry" does not start "retries". */
export function inflectionsOf({ word, decided }: Term): Term[] {
  return decided && word && /\w\w[^aeiou]y$/.test(word.token) ? [wordTerm(`${word.token.slice(0, -1)}ie`, true)] : [];
}

export async function matchLabels(
  snapshot: Snapshot,
  matcher: Matcher,
  sessions: Map<number, Listing>,
  clock: Clock,
): Promise<LabelMatches> {
  const { terms } = matcher;
  const matches: LabelMatches = {
    names: terms.map(() => new Set()),
    places: terms.map(() => new Set()),
    excluded: new Set(),
  };
  const inflections = terms.map((term) => inflectionsOf(term)[0]);
  const termsByPlace = new Map<FoldedText, boolean[]>();
  const visitor = ({ key, name, place }: Labels): void => {
    let inPlace = termsByPlace.get(place);
    if (!inPlace) termsByPlace.set(place, (inPlace = terms.map((term) => !term.unbounded && holds(term, place))));
    for (let at = 0; at < terms.length; at++) {
      if (holds(terms[at]!, name) || (inflections[at] && holds(inflections[at]!, name))) matches.names[at]?.add(key);
      if (inPlace[at]) matches.places[at]?.add(key);
    }
    if (matcher.excluded.length && matcher.excludes(name, "chat")) matches.excluded.add(key);
  };
  // Titles get only part of the time, so that a slow pattern still reaches the messages.
  const share = { ...clock, deadlineMs: Math.min(clock.deadlineMs, Date.now() + 1000) };
  const all = labelsIn(snapshot);
  const wanted = sessions.size === all.length ? all : all.filter(({ key }) => sessions.has(key));
  await advance(matcher.visit(wanted, visitor), share);
  clock.partial ||= share.partial || matcher.gaveUp > 0;
  return matches;
}

/** The words of all labels, the most recently used first. */
export function labelVocabulary(snapshot: Snapshot): string[] {
  return vocabularies.get(snapshot, "", () => {
    const texts = labelsIn(snapshot).map(({ name, place }) => `${name.original} ${place.original}`);
    return [...new Set(tokensOf(texts.join(" ")))];
  });
}

/** The sessions whose labels hold a word that this one may be a typo of, and those words. */
export function matchWithTypos(
  snapshot: Snapshot,
  term: Term,
  sessions: Map<number, Listing>,
): { keys: Set<number>; terms: Term[] } {
  const spellings =
    term.word && mayBeTypo(term.word.token) ? closeSpellings(term.word.token, labelVocabulary(snapshot)) : [];
  const terms = spellings.map((word) => wordTerm(word, false));
  const isClose = ({ name, place }: Labels): boolean =>
    terms.some((other) => holds(other, name) || holds(other, place));
  const close = terms.length ? labelsIn(snapshot).filter((labels) => isClose(labels) && sessions.has(labels.key)) : [];
  return { terms, keys: new Set(close.map(({ key }) => key)) };
}
