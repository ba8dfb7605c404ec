/** Splits a query at spaces, keeping quoted text together. Whatever is not plainly syntax is text. */

const FILTER_NAMES =
  "file edited cmd tag sha pr branch project machine agent from in last since until subagents is not".split(" ");

export type Piece = { start: number; end: number } & (
  | { kind: "text" | "phrase"; text: string }
  | { kind: "filter"; name: string; value: string; negated: boolean; quoted: boolean }
);

// The build cannot escape curly quotes in a raw string, and V8 reads a script that is all ASCII faster.
const QUOTED = String.raw`["\u201c]([^"\u201c\u201d]*)["\u201d]`;
// The `i` flag would double the time that this pattern takes to compile.
const NAME = FILTER_NAMES.join("|").replace(/[a-z]/g, (letter) => `[${letter}${letter.toUpperCase()}]`);
const PIECE = new RegExp(String.raw`(-?)(?:(${NAME}):|(#))(?:${QUOTED}|(\S*))|${QUOTED}(?![\p{L}\p{N}])|\S+`, "gu");

export function piecesOf(query: string, isTag: (name: string) => boolean): Piece[] {
  return Array.from(query.matchAll(PIECE)).flatMap((match): Piece[] => {
    const [whole, dash, name, hash, quotedValue, bareValue, phrase] = match;
    const place = { start: match.index, end: match.index + whole.length };
    if (phrase !== undefined) return phrase.trim() ? [{ ...place, kind: "phrase", text: phrase }] : [];
    const value = quotedValue ?? bareValue?.replace(/^["“]/, "") ?? "";
    const isFilter = hash
      ? !value || isTag(value)
      : name && (value ? !/^(\/\/|:)/.test(value) : place.end === query.length);
    if (!isFilter) return [{ ...place, kind: "text", text: whole }];
    // A filter that is still being typed waits for its value.
    if (name && !value) return [];
    return [
      {
        ...place,
        kind: "filter",
        name: name?.toLowerCase() ?? "tag",
        value,
        negated: dash === "-",
        quoted: quotedValue !== undefined,
      },
    ];
  });
}
