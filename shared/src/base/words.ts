/** What counts as a word, for the index and for queries alike. */
import { LIMITS } from "./limits";
import { sliceWhole, stripEscapes } from "./text";

/** macOS spells file names with Hangul and voiced kana taken apart. */
const TAKEN_APART = /[\u3099-\u309a\u1160-\u11ff]/;
// eslint-disable-next-line no-control-regex
const NEEDS_CLEANING = /[\u3099-\u309a\u1160-\u11ff\0\x1b]/;

/** Colour codes would run into the words after them, and SQLite's drivers end a string at a NUL. */
export function indexedText(whole: string): string {
  const cut = sliceWhole(whole, 0, LIMITS.messageLength);
  if (!NEEDS_CLEANING.test(cut)) return cut;
  const text = TAKEN_APART.test(cut) ? cut.normalize() : cut;
  return stripEscapes(text).replaceAll("\0", " ");
}

/** Longer runs are data, not words. They are indexed by their start, and their message is marked. */
export const MAX_WORD_LENGTH = 64;
/** Longer runs, as in base64, are not joined to their neighbours. */
export const MAX_JOINED_LENGTH = 40;

/** Tokens that say something about the message. No word has an underscore, so none can be mistaken for one. */
export const MARKERS = {
  thinking: "_t",
  "tool-input": "_i",
  "tool-output": "_o",
  /** Leftoff's own output, recorded in a transcript. */
  echo: "_e",
  longWord: "_l",
} as const;

const NUMBERED_LINE = /(?<=^|\n) *(\d{1,9})(?=[→\t|]| \||: )/g;

/**
 * Tools number the lines of a file, so 404 and 429 would be words of every long one. A line number starts its line, has
 * one of their marks after it, and is one more than the last that stood so. Spaces take its place.
 */
export function withoutLineNumbers(text: string): string {
  let last = 0;
  return text.replace(NUMBERED_LINE, (whole, digits: string) => {
    const follows = Number(digits) === last + 1;
    last = Number(digits);
    return follows ? " ".repeat(whole.length) : whole;
  });
}

/** The token that a line number leaves, which the rest of its hundred share: "_n4" for 429. */
export function hundredOf(digits: string): string {
  return `_n${digits.slice(0, -2)}`;
}

// Scripts that are written without spaces between words: Thai, Hangul, kana and Han.
const UNSPACED = String.raw`\u0e01-\u0e4e\u1100-\u11ff\u3005\u3041-\u3096\u30a1-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7a3\uf900-\ufaff\u{20000}-\u{323af}`;
const SPACED_LETTER = String.raw`(?![\ufe00-\ufe0f${UNSPACED}])[\p{L}\p{N}\p{M}]`;
const RUNS = new RegExp(`[${UNSPACED}]+|(?:${SPACED_LETTER})+`, "gu");
const ASCII_RUNS = /[A-Za-z0-9]+/g;
const IS_UNSPACED = new RegExp(`^[${UNSPACED}]`, "u");
const IS_SPACED_LETTER = new RegExp(`^${SPACED_LETTER}`, "u");
const HUMPS = /(?<=[\p{Ll}\p{N}])(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})/u;
/** The punctuation, arrows and boxes that fill logs. No token reaches across them. */
export const SEPARATING_BLOCKS = [
  [0x2000, 0x206f],
  [0x2190, 0x23ff],
  [0x2500, 0x2775],
] as const;
const SEPARATING = SEPARATING_BLOCKS.map(([first, last]) => String.fromCharCode(first, 0x2d, last)).join("");
const NO_STOP = String.raw`[^\0-/:-@[-\x60{-\x7f${SEPARATING}]`;
const JOINER = String.raw`[-_./\\]{1,2}`;
const IS_JOINER = new RegExp(`^${JOINER}$`);
/** Words with what joins them, found without the Unicode tables, which are slow. */
const COMPOUNDS = new RegExp(`#?${NO_STOP}+(?:${JOINER}${NO_STOP}+){0,200}`, "g");
const PLAIN_WORD = new RegExp(`^[A-Za-z0-9][a-z0-9]{0,${MAX_WORD_LENGTH - 1}}$`);
const IS_ASCII = /^[ -~]*$/;
/** Any character but ASCII and those blocks. The `u` flag costs several times more. */
export const MAY_FOLD = new RegExp(String.raw`[\ud800-\udbff][\udc00-\udfff]|[^\0-\x7f${SEPARATING}]`, "g");

// Letters that Unicode does not decompose, as people type them without the key.
const folded = new Map(Object.entries({ ß: "ss", ø: "o", ł: "l", đ: "d", æ: "ae", œ: "oe", ı: "i", ς: "σ" }));

/** One character beyond ASCII, without case or accent. A letter never folds to anything but letters. */
export function foldCharacter(character: string): string {
  let result = folded.get(character);
  if (result === undefined) {
    const bare = character
      .normalize("NFKD")
      .toLowerCase()
      .replace(/[\u0300-\u036f]/g, "")
      .normalize("NFC");
    result =
      bare !== character && /^[\p{L}\p{N}\p{M}]$/u.test(character) && /^[\p{L}\p{N}\p{M}]*$/u.test(bare)
        ? (folded.get(bare) ?? bare)
        : character;
    folded.set(character, result);
  }
  return result;
}

export function fold(text: string): string {
  return text.replace(MAY_FOLD, foldCharacter).toLowerCase();
}

export function isUnspaced(text: string): boolean {
  return IS_UNSPACED.test(text);
}

/** Whether the text starts with a character that would continue a word. */
export function isWordCharacter(text: string): boolean {
  return IS_SPACED_LETTER.test(text);
}

export interface Run {
  run: string;
  start: number;
}

/** Runs of letters and digits, with where each starts. */
export function runsOf(text: string): Run[] {
  if (PLAIN_WORD.test(text)) return [{ run: text, start: 0 }];
  const runs: Run[] = [];
  const pattern = IS_ASCII.test(text) ? ASCII_RUNS : RUNS;
  for (let match; (match = pattern.exec(text));) runs.push({ run: match[0], start: match.index });
  return runs;
}

/** "retryPolicy" gives "retry" and "Policy". */
export function partsOf(run: string): string[] {
  return run.length > MAX_WORD_LENGTH || PLAIN_WORD.test(run) ? [run] : run.split(HUMPS);
}

export function tokenOf(word: string): string {
  const start = word.slice(0, MAX_WORD_LENGTH);
  return IS_ASCII.test(start) ? start.toLowerCase() : fold(start.toWellFormed());
}

/** Overlapping pairs, which find a word of any length in unspaced text. */
export function pairsOf(run: string): string[] {
  const characters = [...fold(run)];
  return characters.slice(1).map((character, index) => characters[index] + character);
}

/** "getRetryPolicy" gives get, retry, policy, getretry, getretrypolicy and retrypolicy. */
function addTokensOfRun(run: string, tokens: string[]): void {
  if (isUnspaced(run)) return [...fold(run), ...pairsOf(run)].forEach((token) => tokens.push(token));
  if (run.length > MAX_WORD_LENGTH) tokens.push(MARKERS.longWord);
  const parts = partsOf(run).map(tokenOf);
  for (let at = 0, tail = parts.join(""); at < parts.length; tail = tail.slice(parts[at++]!.length)) {
    tokens.push(parts[at]!);
    if (at < parts.length - 1) tokens.push(tail);
    if (at < parts.length - 2) tokens.push(parts[at]! + parts[at + 1]!);
  }
}

function isJoinable({ run }: Run): boolean {
  return run.length <= MAX_JOINED_LENGTH && !isUnspaced(run);
}

/**
 * The token for how a run is tied to what stands before it: "_ent-95" in ENT-95, "_src/api" in a path with either kind
 * of slash, "_#186" in #186. These let the index find a compound without reading any text.
 */
export function jointOf(text: string, before: Run | undefined, after: Run): string | undefined {
  if (text[after.start - 1] === "#") return /^\d{1,9}$/.test(after.run) ? `_#${after.run}` : undefined;
  const joiner = before && text.slice(before.start + before.run.length, after.start);
  if (!joiner || !IS_JOINER.test(joiner) || !isJoinable(before) || !isJoinable(after)) return undefined;
  return `_${tokenOf(before.run)}${joiner.replace(/\\+/, "/")}${tokenOf(after.run)}`;
}

/** The tokens of a text, in no order. Some may repeat. */
export function tokensOf(text: string): string[] {
  const tokens: string[] = [];
  for (const compound of new Set(text.match(COMPOUNDS))) {
    if (PLAIN_WORD.test(compound)) {
      tokens.push(compound.toLowerCase());
      continue;
    }
    let before: Run | undefined;
    for (const run of runsOf(compound)) {
      addTokensOfRun(run.run, tokens);
      const joint = jointOf(compound, before, run);
      if (joint) tokens.push(joint);
      before = run;
    }
  }
  return tokens;
}
