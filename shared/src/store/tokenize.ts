/**
 * `tokensOf`, fast enough for gigabytes. It finds plain ASCII words by hand, leaves their case to FTS5, and sends
 * only the rest through `tokensOf`. Tool text repeats itself and is indexed without positions, so there it also drops
 * most repeats, which spares SQLite far more time than it costs.
 */
import { isUnspaced, isWordCharacter, MAX_WORD_LENGTH, tokensOf } from "./words";

const [UNKNOWN, SEPARATOR, PLAIN, CAPITAL, OTHER] = [0, 1, 2, 3, 4];
const classes = new Uint8Array(2 ** 16);

function classify(code: number): number {
  const character = String.fromCharCode(code);
  if (/[a-z0-9]/.test(character)) return PLAIN;
  if (/[A-Z]/.test(character)) return CAPITAL;
  return isWordCharacter(character) || isUnspaced(character) || !character.isWellFormed() ? OTHER : SEPARATOR;
}

const SLOTS = 2 ** 14;
/** By hash, where a word was last seen. Places count on from text to text, so the table needs no clearing. */
const seenAt = new Float64Array(SLOTS);
const seenLength = new Int32Array(SLOTS);
let textStart = 1;

function isRepeat(text: string, start: number, length: number, hash: number): boolean {
  const slot = (hash ^ (hash >>> 14)) & (SLOTS - 1);
  const earlier = seenAt[slot]! - textStart;
  let same = earlier >= 0 && seenLength[slot] === length;
  for (let index = 0; same && index < length; index++)
    same = text.charCodeAt(earlier + index) === text.charCodeAt(start + index);
  seenAt[slot] = textStart + start;
  seenLength[slot] = length;
  return same;
}

const expansions = new Map<string, string>();

function expand(run: string): string {
  if (run.length > MAX_WORD_LENGTH) return tokensOf(run).join(" ");
  let tokens = expansions.get(run);
  if (tokens === undefined) {
    if (expansions.size > 50_000) expansions.clear();
    // A slice would keep its whole message alive.
    const copy = structuredClone(run);
    expansions.set(copy, (tokens = tokensOf(copy).join(" ")));
  }
  return tokens;
}

export function tokenize(text: string, keepRepeats: boolean): string {
  const tokens: string[] = [];
  let start = 0;
  let hash = 0;
  let plain = true;
  for (let index = 0; index <= text.length; index++) {
    const code = index < text.length ? text.charCodeAt(index) : 32;
    let kind = classes[code];
    if (kind === UNKNOWN) kind = classes[code] = classify(code);
    if (kind !== SEPARATOR) {
      hash = (Math.imul(hash, 31) + code) | 0;
      if (kind !== PLAIN && (kind === OTHER || index > start)) plain = false;
      continue;
    }
    const length = index - start;
    if (length > 0 && (keepRepeats || !isRepeat(text, start, length, hash))) {
      const run = text.slice(start, index);
      tokens.push(plain && length <= MAX_WORD_LENGTH ? run : expand(run));
    }
    start = index + 1;
    hash = 0;
    plain = true;
  }
  textStart += text.length;
  return tokens.join(" ");
}
