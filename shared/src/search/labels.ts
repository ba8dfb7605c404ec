/** A session's title, tags, project and branch, as things to match. */
import type { Snapshot } from "../store/reading/snapshot";
import type { Hunt } from "./candidates";
import { advance, type Clock } from "./find-hits";
import { labelsIn, type Label } from "./label-index";
import type { Matcher } from "./matching/matcher";
import { wordTerm, type Term } from "./matching/terms";
import { Memory } from "./postings";
import { closeSpellings, mayBeTypo } from "./typos";

/** For each term, the keys of the sessions whose labels hold it. */
export interface LabelMatches {
  /** The title and the tags. */
  names: Set<number>[];
  /** The project and the branch. */
  places: Set<number>[];
  /** Sessions whose name holds an excluded word. */
  excluded: Set<number>;
}

type Sessions = Hunt["sessions"];

/** Each keystroke asks again for the words before it. */
const recent = new Memory<Label[]>((all) => all.length > 50);

function holds(term: Term, { text }: Label): boolean {
  return term.find(text, "chat", 1).length > 0;
}

function namesHolding(snapshot: Snapshot, term: Term): Label[] {
  return recent.get(snapshot, term.key, () =>
    labelsIn(snapshot)
      .namesContaining(term.word?.parts[0] ?? "")
      .filter((name) => holds(term, name)),
  );
}

function placesHolding(snapshot: Snapshot, term: Term): Label[] {
  const part = term.word?.parts[0] ?? "";
  return labelsIn(snapshot).places.filter((place) => place.text.folded.includes(part) && holds(term, place));
}

function keysOf(lists: Label[][], sessions: Sessions): Set<number> {
  const found = new Set<number>();
  for (const labels of lists)
    for (const { keys } of labels) for (const key of keys) if (sessions.has(key)) found.add(key);
  return found;
}

/** A prefix finds most plurals and past tenses, but "retry" does not start "retries". */
export function inflectionsOf({ word, decided }: Term): Term[] {
  return decided && word && /\w\w[^aeiou]y$/.test(word.token) ? [wordTerm(`${word.token.slice(0, -1)}ie`, true)] : [];
}

/** Titles get only part of the time, so that a slow pattern still reaches the messages. */
async function namesInTime(names: Label[], matcher: Matcher, term: Term, clock: Clock): Promise<Label[]> {
  const found: Label[] = [];
  const share = { ...clock, deadlineMs: Math.min(clock.deadlineMs, Date.now() + 1000) };
  await advance(
    matcher.visit(names, (name) => holds(term, name) && found.push(name)),
    share,
  );
  clock.partial ||= share.partial || matcher.gaveUp > 0;
  return found;
}

export async function matchLabels(
  snapshot: Snapshot,
  matcher: Matcher,
  sessions: Sessions,
  clock: Clock,
): Promise<LabelMatches> {
  const named = (terms: Term[]): Set<number> =>
    keysOf(
      terms.map((term) => namesHolding(snapshot, term)),
      sessions,
    );
  const matches: LabelMatches = { names: [], places: [], excluded: named(matcher.excluded) };
  for (const term of matcher.terms) {
    if (term.unbounded) {
      const names = labelsIn(snapshot)
        .namesContaining("")
        .filter(({ keys }) => sessions.has(keys[0]!));
      matches.names.push(keysOf([await namesInTime(names, matcher, term, clock)], sessions));
    } else matches.names.push(named([term, ...inflectionsOf(term)]));
    matches.places.push(keysOf(term.unbounded ? [] : [placesHolding(snapshot, term)], sessions));
  }
  return matches;
}

/** The sessions whose labels hold a word that this one may be a typo of, and those words. */
export function matchWithTypos(
  snapshot: Snapshot,
  term: Term,
  sessions: Sessions,
): { keys: Set<number>; terms: Term[] } {
  const spellings =
    term.word && mayBeTypo(term.word.token) ? closeSpellings(term.word.token, labelsIn(snapshot).vocabulary()) : [];
  const terms = spellings.map((word) => wordTerm(word, false));
  const close = terms.flatMap((other) => [namesHolding(snapshot, other), placesHolding(snapshot, other)]);
  return { terms, keys: keysOf(close, sessions) };
}
