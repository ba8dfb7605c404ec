import type { ParsedQuery } from "./query/parse";

const LONG_QUERY_WORDS = 6;
const FEWEST_PIECES = 3;

/**
 * The longest start of a long query that finds something, with its filters. A pasted error often ends in frames and
 * numbers that the session never saw.
 */
export async function longestMatchingStart(
  typed: string,
  { matcher, pieces }: ParsedQuery,
  finds: (query: string) => Promise<boolean>,
): Promise<string | undefined> {
  if (matcher.terms.length < LONG_QUERY_WORDS) return undefined;
  const words = pieces.filter((piece) => piece.kind !== "filter");
  const startOf = (count: number): string =>
    pieces
      .filter((piece) => piece.kind === "filter" || words.indexOf(piece) < count)
      .map(({ start, end }) => `${typed.normalize().slice(start, end)} `)
      .join("");
  let found: string | undefined;
  for (let [fewest, most] = [FEWEST_PIECES, words.length - 1]; fewest <= most;) {
    const count = (fewest + most) >> 1;
    if (await finds(startOf(count))) [found, fewest] = [startOf(count), count + 1];
    else most = count - 1;
  }
  return found;
}
