/**
 * Gives what `tokensOf` does, with few repeats and several times faster: every token of ASCII text is a stretch of that
 * text, so it is compared and copied in place, and no string is made for it. Other words go through `tokensOf`.
 */
import { crc32 } from "node:zlib";
import { MARKERS, MAX_JOINED_LENGTH, MAX_WORD_LENGTH, separates, tokensOf } from "../../base/words";

enum Kind {
  Unknown,
  Lower,
  Digit,
  Upper,
  Joiner,
  Stop,
  Other,
}
enum Code {
  Space = 32,
  Hash = 35,
  Slash = 47,
  Backslash = 92,
  Underscore = 95,
}
/** A stretch takes its slot over from any other. That one may then be given twice, which does no harm. */
const SLOT_BITS = 14;
const MAX_NUMBER_LENGTH = 9;
/** The most that one word adds to the output: each part of the longest, its tail and its pair. */
const WORD_ROOM = 4 * MAX_WORD_LENGTH ** 2;

function kindOf(code: number): Kind {
  const character = String.fromCharCode(code);
  const found = [/[a-z]/, /\d/, /[A-Z]/, /[-_./\\]/].findIndex((pattern) => pattern.test(character));
  return found >= 0 ? Kind.Lower + found : code < 128 || separates(character) ? Kind.Stop : Kind.Other;
}

export class Tokenizer {
  /** By character, filled in as each is first met. */
  private readonly kinds = new Uint8Array(2 ** 16);
  /** For each slot: the number of the text, and the start and length of a stretch whose tokens have been given. */
  private readonly slots = new Int32Array(4 << SLOT_BITS);
  private readonly partStarts = new Int32Array(MAX_WORD_LENGTH + 1);
  private codes = new Uint16Array(2 ** 16);
  private output = Buffer.allocUnsafeSlow(2 ** 16);
  private length = 0;
  private number = 0;

  /** The tokens have a space after each. */
  read(text: string): { tokens: string; checksum: number } {
    if (this.codes.length < text.length + 3) this.codes = new Uint16Array(2 * text.length);
    const { codes, kinds } = this;
    const bytes = Buffer.from(codes.buffer, 0, 2 * text.length);
    bytes.write(text, "utf16le");
    codes.fill(Code.Space, text.length, text.length + 3);
    this.length = 0;
    this.number++;
    let others = "";
    // The word before, which is joined to the next by one or two characters.
    let lastStart = 0;
    let lastEnd = -3;
    for (let at = 0, end = text.length; at < end;) {
      let kind = kinds[codes[at]!]!;
      if (kind === Kind.Joiner || kind === Kind.Stop) {
        at++;
        continue;
      }
      const start = at;
      let hash = 0;
      let hasHumps = false;
      for (; kind >= Kind.Lower && kind <= Kind.Upper; kind = kinds[codes[++at]!]!) {
        hash = (Math.imul(hash, 31) + codes[at]!) | 0;
        if (kind === Kind.Upper && at > start) hasHumps = true;
      }
      if (kind === Kind.Unknown) {
        kinds[codes[at]!] = kindOf(codes[at]!);
        at = start;
      } else if (kind === Kind.Other) {
        while ((kinds[codes[at]!] ||= kindOf(codes[at]!)) !== Kind.Stop) at++;
        const from = start - lastEnd <= 2 ? lastStart : codes[start - 1] === Code.Hash ? start - 1 : start;
        if (this.isNew(from, at, this.hashOf(from, at))) others += `${tokensOf(text.slice(from, at)).join(" ")} `;
        lastEnd = -3;
      } else {
        if (this.length + WORD_ROOM > this.output.length)
          this.output = Buffer.concat([this.output], 2 * this.length + WORD_ROOM);
        if (at - start > MAX_WORD_LENGTH) this.addLongWord(start);
        else if (this.isNew(start, at, hash)) this.addWord(start, at, hasHumps);
        if (start > 0 && codes[start - 1] === Code.Hash) this.addNumber(start, at);
        else if (start - lastEnd <= 2) this.addJoint(lastStart, lastEnd, start, at);
        lastStart = start;
        lastEnd = at;
      }
    }
    return { tokens: this.output.toString("latin1", 0, this.length) + others, checksum: crc32(bytes) };
  }

  private hashOf(start: number, end: number): number {
    const { codes } = this;
    let hash = 0;
    for (let at = start; at < end; at++) hash = (Math.imul(hash, 31) + codes[at]!) | 0;
    return hash;
  }

  private isNew(start: number, end: number, hash: number): boolean {
    const { codes, slots } = this;
    const slot = (Math.imul(hash, 0x9e3779b1) >>> (32 - SLOT_BITS)) << 2;
    if (slots[slot] === this.number && slots[slot + 2] === end - start) {
      let at = start;
      for (let other = slots[slot + 1]!; at < end && codes[at] === codes[other]; other++) at++;
      if (at === end) return false;
    }
    slots[slot] = this.number;
    slots[slot + 1] = start;
    slots[slot + 2] = end - start;
    return true;
  }

  /** Letters and digits, in lower case, and then `last`. */
  private copy(start: number, end: number, last: number): void {
    const { codes, output } = this;
    let { length } = this;
    for (let at = start; at < end; at++) output[length++] = codes[at]! | 32;
    output[length] = last;
    this.length = length + 1;
  }

  private addLongWord(start: number): void {
    this.copy(start, start + MAX_WORD_LENGTH, Code.Space);
    this.length += this.output.write(`${MARKERS.longWord} `, this.length);
  }

  private addWord(start: number, end: number, hasHumps: boolean): void {
    this.copy(start, end, Code.Space);
    if (!hasHumps) return;
    const { codes, kinds, partStarts } = this;
    let count = 0;
    for (let at = start; at < end; at++) {
      if (at > start && kinds[codes[at]!] !== Kind.Upper) continue;
      const startsWord = at + 2 < end && kinds[codes[at + 1]!] === Kind.Lower && kinds[codes[at + 2]!] === Kind.Lower;
      if (at === start || kinds[codes[at - 1]!] !== Kind.Upper || startsWord) partStarts[count++] = at;
    }
    partStarts[count] = end;
    for (let part = 0; part < count; part++) {
      const from = partStarts[part]!;
      if (part > 0) this.addPart(from, end);
      if (part < count - 1) this.addPart(from, partStarts[part + 1]!);
      if (part < count - 2) this.addPart(from, partStarts[part + 2]!);
    }
  }

  private addPart(start: number, end: number): void {
    if (this.isNew(start, end, this.hashOf(start, end))) this.copy(start, end, Code.Space);
  }

  private addNumber(start: number, end: number): void {
    if (end - start > MAX_NUMBER_LENGTH) return;
    for (let at = start; at < end; at++) if (this.kinds[this.codes[at]!] !== Kind.Digit) return;
    this.output[this.length++] = Code.Underscore;
    this.output[this.length++] = Code.Hash;
    this.copy(start, end, Code.Space);
  }

  private addJoint(start: number, gapStart: number, gapEnd: number, end: number): void {
    const { codes, kinds, output } = this;
    const first = codes[gapStart]!;
    const last = codes[gapEnd - 1]!;
    if (kinds[first] !== Kind.Joiner || kinds[last] !== Kind.Joiner) return;
    if (gapStart - start > MAX_JOINED_LENGTH || end - gapEnd > MAX_JOINED_LENGTH) return;
    if (!this.isNew(start, end, this.hashOf(start, end))) return;
    output[this.length++] = Code.Underscore;
    this.copy(start, gapStart, first === Code.Backslash ? Code.Slash : first);
    if (gapEnd - gapStart === 2 && (first !== Code.Backslash || last !== Code.Backslash))
      output[this.length++] = last === Code.Backslash ? Code.Slash : last;
    this.copy(gapEnd, end, Code.Space);
  }
}
