import { maskSecrets, printable } from "@leftoff/shared";

export const DEFAULT_MAX_TOKENS = 2000;
const CHARACTERS_PER_TOKEN = 3.5;

/** Every string in a result passes through here, whichever tool made it. */
export function serialize(result: object): string {
  return JSON.stringify(result, (_, value: unknown) =>
    typeof value === "string" ? maskSecrets(printable(value)) : value,
  );
}

/** Errs on the high side: ids, code and Chinese take more tokens a character than prose. */
function estimateTokens(text: string): number {
  const pieces = text.match(/[a-z]{1,6}|\d{1,3}|[!-/:-@[-`{-~]{1,2}|\S/gi)?.length ?? 0;
  return Math.max(pieces, text.length / CHARACTERS_PER_TOKEN);
}

type Build = (count: number) => object;

/** The largest count, from `least` to `most`, whose result stays within the budget. */
export function largestFitting(maxTokens: number, most: number, build: Build, least = 1): number {
  let [low, high] = [Math.min(least, most), most];
  // The whole is tried first: it can be shorter than a part, which has to say how to get more.
  for (let count = most; low < high; count = Math.ceil((low + high) / 2)) {
    if (estimateTokens(serialize(build(count))) <= maxTokens) low = count;
    else high = count - 1;
  }
  return low;
}

export function fit(maxTokens: number, most: number, build: Build, least?: number): object {
  return build(largestFitting(maxTokens, most, build, least));
}

/** How to get the rest of a list; null at its end. */
export function nextPage(offset: number, count: number, total: number): string | null {
  const end = offset + count;
  return end < total ? `${total - end} more: call again with offset=${end}, or raise max_tokens.` : null;
}
