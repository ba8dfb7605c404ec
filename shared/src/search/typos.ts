import type SearchableMap from "minisearch/SearchableMap";

const SHORTEST = 4;
const LONG_ENOUGH_FOR_TWO = 8;

/** Numbers and ids that differ by a character are different things, not typos. */
function mayBeTypo(word: string): boolean {
  return word.length >= SHORTEST && word.length <= 30 && /^\p{L}+$/u.test(word);
}

export function swapsOf(word: string): string[] {
  return Array.from(word.slice(1), (letter, at) => word.slice(0, at) + letter + word.charAt(at) + word.slice(at + 2));
}

/** The nearest words, most used first. Two letters swapped are one slip. */
export function closeSpellings(word: string, vocabulary: () => SearchableMap<number>): string[] {
  if (!mayBeTypo(word)) return [];
  const words = vocabulary();
  const near = words.fuzzyGet(word, word.length < LONG_ENOUGH_FOR_TWO ? 1 : 2);
  for (const swapped of swapsOf(word)) if (words.has(swapped)) near.set(swapped, [words.get(swapped) ?? 0, 1]);
  near.delete(word);
  const nearest = Math.min(...Array.from(near.values(), ([, distance]) => distance));
  return [...near]
    .filter(([, [, distance]]) => distance === nearest)
    .sort((a, b) => b[1][0] - a[1][0])
    .map(([other]) => other);
}
