import { LIMITS } from "../base/limits";

const [QUOTE, BACKSLASH, LETTER_U] = [0x22, 0x5c, 0x75];
/** A little over the limit, so that the index still sees that the text was longer. */
const KEPT_CHARACTERS = LIMITS.messageLength + 1024;

/**
 * A line of JSON without the ends of strings that are too long to be indexed. Parsing a 22 MB line whole takes
 * about 100 MB, and several such lines are in memory before the first is collected. The bytes are changed in place.
 */
export function withoutLongStringEnds(line: Buffer): Buffer {
  if (line.length <= KEPT_CHARACTERS) return line;
  let length = 0;
  let from = 0;
  for (let open = line.indexOf(QUOTE); open !== -1;) {
    const close = closingQuote(line, open);
    if (close === -1) break;
    if (close - open > KEPT_CHARACTERS) {
      length += line.copy(line, length, from, cutPoint(line, open + 1, close));
      from = close;
    }
    open = line.indexOf(QUOTE, close + 1);
  }
  return line.subarray(0, length + line.copy(line, length, from));
}

function closingQuote(line: Buffer, open: number): number {
  for (let quote = open; (quote = line.indexOf(QUOTE, quote + 1)) !== -1;) {
    let backslashes = 0;
    while (line[quote - 1 - backslashes] === BACKSLASH) backslashes++;
    if (backslashes % 2 === 0) return quote;
  }
  return -1;
}

/** Never inside an escape or a character of several bytes. */
function cutPoint(line: Buffer, start: number, end: number): number {
  let at = start;
  for (let count = 0; count < KEPT_CHARACTERS && at < end; count++) {
    at += line[at] !== BACKSLASH ? 1 : line[at + 1] === LETTER_U ? 6 : 2;
    while (((line[at] ?? 0) & 0xc0) === 0x80) at++;
  }
  return Math.min(at, end);
}
