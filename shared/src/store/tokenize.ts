/**
 * `tokensOf`, fast enough for gigabytes. It copies plain ASCII words by hand, leaves their case to FTS5, and sends
 * only the rest through `tokensOf`. Tool text repeats itself and is indexed without positions, so there it also drops
 * most repeats, which spares SQLite far more time than it costs.
 */
import { isUnspaced, isWordCharacter, MAX_WORD_LENGTH, tokensOf } from "./words";

/** Bits, so that a word's kinds can be gathered with `|`. */
const enum Kind {
  Unknown = 0,
  Plain = 1,
  Capital = 2,
  Other = 4,
  Separator = 8,
}

const SPACE = 32;
const SLOT_BITS = 12;
const MAX_EXPANSIONS = 50_000;

function kindOf(code: number): Kind {
  const character = String.fromCharCode(code);
  if (/[a-z0-9]/.test(character)) return Kind.Plain;
  if (/[A-Z]/.test(character)) return Kind.Capital;
  return isWordCharacter(character) || isUnspaced(character) || !character.isWellFormed() ? Kind.Other : Kind.Separator;
}

class Tokenizer {
  private readonly kinds = new Uint8Array(2 ** 16);
  /** By hash: the start and the length of the word last seen. A slot left by an earlier text just fails to match. */
  private readonly seen = new Int32Array(2 << SLOT_BITS);
  private readonly expansions = new Map<string, Buffer>();
  // A typed array is read several times faster than a string, which V8 has many shapes of.
  private input = Buffer.alloc(0);
  private codes = new Uint16Array();
  private output = Buffer.alloc(2 ** 16);
  private written = 0;

  tokenize(text: string, keepRepeats: boolean): string {
    if (this.codes.length <= text.length) {
      this.codes = new Uint16Array(Math.max(2 ** 16, text.length + 1));
      this.input = Buffer.from(this.codes.buffer);
    }
    const { codes, kinds } = this;
    this.input.write(text, "utf16le");
    codes[text.length] = SPACE;
    this.written = 0;

    for (let index = 0; index < text.length; index++) {
      let code = codes[index]!;
      const first = (kinds[code] ||= kindOf(code));
      if (first === Kind.Separator) continue;
      const start = index;
      let hash = code;
      let rest = 0;
      for (let kind; (kind = kinds[(code = codes[++index]!)] ||= kindOf(code)) !== Kind.Separator; rest |= kind) {
        hash = (Math.imul(hash, 31) + code) | 0;
      }
      if (!keepRepeats && this.isRepeat(start, index - start, hash)) continue;
      if (first !== Kind.Other && rest <= Kind.Plain && index - start <= MAX_WORD_LENGTH) this.copy(start, index);
      else this.expand(text.slice(start, index));
    }
    return this.output.toString("utf8", 0, this.written);
  }

  private isRepeat(start: number, length: number, hash: number): boolean {
    const { seen, codes, kinds } = this;
    const slot = (Math.imul(hash, 0x9e3779b1) >>> (32 - SLOT_BITS)) << 1;
    const earlier = seen[slot]!;
    let same = seen[slot + 1] === length && earlier < start;
    for (let index = 0; same && index < length; index++) same = codes[earlier + index] === codes[start + index];
    // The same letters inside a longer word would be chance, and not a word that has been written.
    same &&= kinds[codes[earlier + length]!] === Kind.Separator;
    same &&= earlier === 0 || kinds[codes[earlier - 1]!] === Kind.Separator;
    seen[slot] = start;
    seen[slot + 1] = length;
    return same;
  }

  private roomFor(length: number): Buffer {
    if (this.written + length >= this.output.length)
      this.output = Buffer.concat([this.output], 2 * (this.written + length + 1));
    return this.output;
  }

  private copy(start: number, end: number): void {
    const output = this.roomFor(end - start);
    let { written } = this;
    for (let index = start; index < end; index++) output[written++] = this.codes[index]!;
    output[written] = SPACE;
    this.written = written + 1;
  }

  private expand(run: string): void {
    let tokens = this.expansions.get(run);
    if (!tokens) {
      tokens = Buffer.from(`${tokensOf(run).join(" ")} `);
      if (this.expansions.size > MAX_EXPANSIONS) this.expansions.clear();
      // A slice would keep its whole message alive.
      if (run.length <= MAX_WORD_LENGTH) this.expansions.set(Buffer.from(run, "utf16le").toString("utf16le"), tokens);
    }
    this.roomFor(tokens.length).set(tokens, this.written);
    this.written += tokens.length;
  }
}

let tokenizer: Tokenizer | undefined;

/** Tokens, each followed by a space. */
export function tokenize(text: string, keepRepeats: boolean): string {
  return (tokenizer ??= new Tokenizer()).tokenize(text, keepRepeats);
}
