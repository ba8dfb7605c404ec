/**
 * Gives what `tokensOf` does, with few repeats and several times faster: every token of ASCII text is a stretch of that
 * text, so it is hashed and copied in place, and no string is made for it. Other words go through `tokensOf`.
 * In tool text it also leaves out what `withoutLineNumbers` does.
 */
import { hashOf } from "../../base/hash";
import { MARKERS, MAX_JOINED_LENGTH, MAX_WORD_LENGTH, SEPARATING_BLOCKS, tokensOf } from "../../base/words";

/** Bits, so that one number can say which kinds a stretch holds. */
enum Kind {
  Stop = 0,
  Lower = 1,
  Digit = 2,
  Upper = 4,
  Joiner = 8,
  Hash = 16,
  Other = 32,
}
enum Code {
  Tab = 9,
  Newline = 10,
  Space = 32,
  Hash = 35,
  Slash = 47,
  Zero = 48,
  Colon = 58,
  Backslash = 92,
  Underscore = 95,
  LetterN = 110,
  Bar = 124,
  Arrow = 0x2192,
}
enum Size {
  /** A text is read in pieces, so that its length does not decide the memory needed. */
  Piece = 2 ** 14,
  /** The most output for one character, in a long word with a hump at each letter. */
  Growth = 128,
  /** A stretch takes its slot over from any other. That one may then be given twice, which does no harm. */
  SlotBits = 13,
  Number = 9,
}

export interface Tokenized {
  /** With a space after each. */
  tokens: string;
  /** Of the whole text. */
  checksum: number;
  /** It has only ASCII words, and no NUL. */
  isPlain: boolean;
}

function kindsOfCharacters(): Uint8Array {
  const kinds = new Uint8Array(2 ** 16).fill(Kind.Other, 128);
  for (const [first, last] of SEPARATING_BLOCKS) kinds.fill(Kind.Stop, first, last + 1);
  for (const [bit, pattern] of [/[a-z]/, /\d/, /[A-Z]/, /[-_./\\]/, /#/].entries())
    for (let code = 0; code < 128; code++) if (pattern.test(String.fromCharCode(code))) kinds[code] = 1 << bit;
  kinds[0] = Kind.Other;
  return kinds;
}

/** The buffers are constants of a closure, since V8 reaches those much faster than an object's fields. */
export function createTokenizer(): (text: string, isToolText: boolean) => Tokenized {
  const { imul } = Math;
  const kinds = kindsOfCharacters();
  const codes = new Uint16Array(Size.Piece + 2);
  const codeBytes = Buffer.from(codes.buffer);
  const output = Buffer.allocUnsafeSlow(Size.Piece * Size.Growth);
  /** Each slot has the two hashes of a stretch whose tokens have been given. Adding `textNumber` to one empties them all. */
  const slots = new Int32Array(2 << Size.SlotBits);
  const partStarts = new Int32Array(MAX_WORD_LENGTH + 1);
  /** The starts and ends of the stretches that are left to `tokensOf`. */
  const others = new Int32Array(Size.Piece + 2);
  let [length, otherCount, textNumber, lastLineNumber, lastHundred] = [0, 0, 0, 0, 0];
  let hasLongWord = false;

  const nextLow = (low: number, code: number): number => imul(low ^ code, 0x01000193);
  const nextHigh = (high: number, code: number): number => imul(high + code, 0x5bd1e995);

  function claim(low: number, high: number): boolean {
    const slot = ((low ^ high) >>> (32 - Size.SlotBits)) << 1;
    const stamp = (high + textNumber) | 0;
    if (slots[slot] === low && slots[slot + 1] === stamp) return false;
    slots[slot] = low;
    slots[slot + 1] = stamp;
    return true;
  }

  function isNew(start: number, end: number): boolean {
    let low = 0;
    let high = 0;
    for (let at = start; at < end; at++) {
      low = nextLow(low, codes[at]!);
      high = nextHigh(high, codes[at]!);
    }
    return claim(low, high);
  }

  /** Letters and digits, in lower case, and then `last`. */
  function copy(start: number, end: number, last: number): void {
    let to = length;
    for (let at = start; at < end; at++) output[to++] = codes[at]! | 32;
    output[to] = last;
    length = to + 1;
  }

  function addPart(start: number, end: number): void {
    if (isNew(start, end)) copy(start, end, Code.Space);
  }

  function addHumps(start: number, end: number): void {
    let count = 0;
    for (let at = start; at < end; at++) {
      if (at > start && kinds[codes[at]!] !== Kind.Upper) continue;
      const startsWord = at + 2 < end && kinds[codes[at + 1]!] === Kind.Lower && kinds[codes[at + 2]!] === Kind.Lower;
      if (at === start || kinds[codes[at - 1]!] !== Kind.Upper || startsWord) partStarts[count++] = at;
    }
    partStarts[count] = end;
    for (let part = 0; part < count; part++) {
      const from = partStarts[part]!;
      if (part > 0) addPart(from, end);
      if (part < count - 1) addPart(from, partStarts[part + 1]!);
      if (part < count - 2) addPart(from, partStarts[part + 2]!);
    }
  }

  function addJoint(start: number, gapStart: number, gapEnd: number, end: number): void {
    const first = codes[gapStart]!;
    const last = codes[gapEnd - 1]!;
    if (first === Code.Hash || gapStart - start > MAX_JOINED_LENGTH || end - gapEnd > MAX_JOINED_LENGTH) return;
    if (!isNew(start, end)) return;
    output[length++] = Code.Underscore;
    copy(start, gapStart, first === Code.Backslash ? Code.Slash : first);
    const endsWithBackslash = last === Code.Backslash;
    if (gapEnd - gapStart === 2 && !(first === last && endsWithBackslash))
      output[length++] = endsWithBackslash ? Code.Slash : last;
    copy(gapEnd, end, Code.Space);
  }

  function addCompound(from: number, to: number): void {
    // The word before, which is joined to the next by one or two characters.
    let lastStart = 0;
    let lastEnd = -3;
    for (let start = from, end = from; start < to; start = ++end) {
      let held = 0;
      let inside = 0;
      for (let kind; (kind = kinds[codes[end]!]! & (Kind.Lower | Kind.Digit | Kind.Upper)); end++) {
        held |= kind;
        inside |= end > start ? kind : 0;
      }
      if (held === 0) continue;
      const isLong = end - start > MAX_WORD_LENGTH;
      const isNumber = end - start <= Size.Number && held === Kind.Digit;
      hasLongWord ||= isLong;
      if (isNew(start, end)) {
        copy(start, Math.min(end, start + MAX_WORD_LENGTH), Code.Space);
        if (inside & Kind.Upper && !isLong) addHumps(start, end);
      }
      if (start === from || codes[start - 1] !== Code.Hash) {
        if (start - lastEnd <= 2) addJoint(lastStart, lastEnd, start, end);
      } else if (isNumber) {
        output[length++] = Code.Underscore;
        copy(start - 1, end, Code.Space);
      }
      lastStart = start;
      lastEnd = end;
    }
  }

  function isLineNumber(start: number, end: number, isFirstPiece: boolean): boolean {
    const next = codes[end]!;
    const pair = (next << 16) | codes[end + 1]!;
    const isMarked =
      pair === ((Code.Space << 16) | Code.Bar) ||
      pair === ((Code.Colon << 16) | Code.Space) ||
      next === Code.Tab ||
      next === Code.Bar ||
      next === Code.Arrow;
    if (!isMarked || end - start > Size.Number) return false;
    let at = start;
    while (at > 0 && codes[at - 1] === Code.Space) at--;
    if (at > 0 ? codes[at - 1] !== Code.Newline : !isFirstPiece) return false;
    let number = 0;
    for (at = start; at < end; at++) number = 10 * number + codes[at]! - Code.Zero;
    const follows = number === lastLineNumber + 1;
    lastLineNumber = number;
    return follows;
  }

  /** `hundredOf` the line number that was last read. */
  function addHundred(start: number, end: number): void {
    // 0429 and 429 are different words.
    const hundred = ((lastLineNumber / 100) << 4) + end - start;
    if (hundred === lastHundred) return;
    lastHundred = hundred;
    output[length++] = Code.Underscore;
    output[length++] = Code.LetterN;
    copy(start, end - 2, Code.Space);
  }

  function addPiece(end: number, checksumBefore: number, isToolText: boolean, isFirst: boolean): number {
    let checksum = checksumBefore;
    for (let at = 0; at < end; at++) {
      let code = codes[at]!;
      let kind = kinds[code]!;
      if (kind !== Kind.Stop) {
        const start = at;
        let held = kind === Kind.Upper ? Kind.Lower : kind;
        let low = 0;
        let high = 0;
        do {
          low = nextLow(low, code);
          high = nextHigh(high, code);
          code = codes[++at]!;
          held |= kind = kinds[code]!;
        } while (kind !== Kind.Stop);
        checksum = nextHigh(checksum, low);
        const isPlainWord = held < Kind.Upper && at - start <= MAX_WORD_LENGTH;
        if (held === Kind.Digit && isToolText && isLineNumber(start, at, isFirst)) addHundred(start, at);
        // Any other stretch is hashed differently, since it may be the same as its only word.
        else if (claim(isPlainWord ? low : ~low, high)) {
          if (isPlainWord) copy(start, at, Code.Space);
          else if (held < Kind.Other) addCompound(start, at);
          else {
            others[otherCount++] = start;
            others[otherCount++] = at;
          }
        }
      }
      checksum = nextLow(checksum, code);
    }
    return checksum;
  }

  /** A piece ends before a line end if it can. It is longer than a piece may be only if it is one stretch. */
  function pieceEnd(text: string, start: number): number {
    const isInside = (at: number): boolean => at < text.length && kinds[text.charCodeAt(at)] !== Kind.Stop;
    let end = start + Size.Piece;
    if (end >= text.length) return text.length;
    const lineEnd = text.slice(start, end).lastIndexOf("\n");
    if (lineEnd > 0) return start + lineEnd;
    while (end > start && isInside(end)) end--;
    if (end === start) for (end += Size.Piece; isInside(end);) end++;
    return end;
  }

  return (text, isToolText) => {
    let [tokens, checksum, isPlain] = ["", 0, true];
    textNumber++;
    lastLineNumber = lastHundred = 0;
    hasLongWord = false;
    for (let start = 0, piece; start < text.length; start += piece.length) {
      piece = text.slice(start, pieceEnd(text, start));
      if (piece.length > Size.Piece) {
        tokens += `${tokensOf(piece).join(" ")} `;
        checksum = nextLow(checksum, hashOf(piece));
        isPlain = false;
        continue;
      }
      codeBytes.write(piece, "utf16le");
      codes[piece.length] = Code.Newline;
      length = otherCount = 0;
      checksum = addPiece(piece.length, checksum, isToolText, start === 0);
      tokens += output.toString("latin1", 0, length);
      isPlain &&= otherCount === 0;
      for (let at = 0; at < otherCount; at += 2)
        tokens += `${tokensOf(piece.slice(others[at], others[at + 1])).join(" ")} `;
    }
    if (hasLongWord) tokens += `${MARKERS.longWord} `;
    return { tokens, checksum, isPlain };
  };
}
