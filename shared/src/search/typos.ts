import SearchableMap from "minisearch/SearchableMap";

const SHORTEST = 4;
const LONG_ENOUGH_FOR_TWO = 8;

/** Numbers and ids that differ by a character are different things, not typos. */
export function mayBeTypo(word: string): boolean {
  return word.length >= SHORTEST && word.length <= 30 && /^\p{L}+$/u.test(word);
}

export function swapsOf(word: string): string[] {
  return Array.from(word.slice(1), (letter, at) => word.slice(0, at) + letter + word.charAt(at) + word.slice(at + 2));
}

/** A quick test that spares building a tree of every word: each slip adds one letter and drops one at most. */
function couldBeNear(word: string, other: string, slips: number): boolean {
  if (Math.abs(other.length - word.length) > slips) return false;
  let strangers = 0;
  for (let at = 0; at < other.length && strangers <= slips; at++) if (!word.includes(other.charAt(at))) strangers++;
  return strangers <= slips;
}

/** The nearest words of the vocabulary, in its order. Two letters swapped are one slip. */
export function closeSpellings(word: string, vocabulary: string[]): string[] {
  const slips = word.length < LONG_ENOUGH_FOR_TWO ? 1 : 2;
  const likely = vocabulary.filter((other) => other !== word && couldBeNear(word, other, slips));
  const near = SearchableMap.from(likely.map((other): [string, string] => [other, other])).fuzzyGet(word, slips);
  const swaps = swapsOf(word);
  const distances = likely.map((other) => (swaps.includes(other) ? 1 : (near.get(other)?.[1] ?? Infinity)));
  const nearest = Math.min(slips, ...distances);
  return likely.filter((_, at) => distances[at] === nearest);
}
