import { hundredOf, isUnspaced, pairsOf, runsOf, tokenOf } from "../../base/words";
import { ANY_MESSAGE, mapLeaves, type TokenQuery } from "../../index/token-query";

const TELLING_LENGTH = 3;

/** The tokens of a literal text, given whether it is known to start and to end with a word. */
export function literalQuery(text: string, startsWord: boolean, endsWord: boolean): TokenQuery {
  const parts = runsOf(text).flatMap(({ run, start }): TokenQuery[] => {
    const token = tokenOf(run);
    if (isUnspaced(run)) return ([...run].length > 1 ? pairsOf(run) : [token]).map((pair) => ({ token: pair }));
    if (!token) return [];
    return [
      start > 0 || startsWord
        ? { token, prefix: start + run.length === text.length && !endsWord }
        : { fragment: token },
    ];
  });
  return { all: parts };
}

function tells(query: TokenQuery): boolean {
  if ("token" in query) return query.token.length >= TELLING_LENGTH || isUnspaced(query.token);
  return "all" in query ? query.all.some(tells) : "any" in query && query.any.every(tells);
}

/** Looking for fragments means reading the whole vocabulary, so they are dropped when whole tokens narrow enough. */
export function withoutIdleFragments(query: TokenQuery, narrowed = tells(query)): TokenQuery {
  if ("fragment" in query) return narrowed || query.fragment.length < TELLING_LENGTH ? ANY_MESSAGE : query;
  if ("all" in query) return { all: query.all.map((part) => withoutIdleFragments(part, narrowed)) };
  return "any" in query ? { any: query.any.map((part) => withoutIdleFragments(part, narrowed || tells(part))) } : query;
}

/** Line numbers are indexed only by their hundreds, and any number may be one. */
export function withLineNumbers(query: TokenQuery): TokenQuery {
  return mapLeaves(query, (leaf) => {
    if (!/^\d+$/.test("token" in leaf ? leaf.token : leaf.fragment)) return leaf;
    return {
      any: [leaf, "token" in leaf ? { ...leaf, token: hundredOf(leaf.token) } : { token: hundredOf(""), prefix: true }],
    };
  });
}
