/**
 * `tokensOf`, fast enough for gigabytes. Tool text repeats itself, so each run of letters is worked out once and then
 * found again by its hash, without making a string of it.
 */
import { isUnspaced, isWordCharacter, MAX_WORD_LENGTH, tokensOf } from "../words";

const enum Kind {
  Unknown,
  Letter,
  Separator,
}

/** A remembered run is these fields, then its characters, then the ids of its words. */
const enum Field {
  LastText,
  Length,
  WordCount,
  Characters,
}

const SPACE = 32;
const SLOT_BITS = 19;
const MAX_RUNS = 2 ** (SLOT_BITS - 1);
const RUNS_SIZE = 16 * MAX_RUNS;

function kindOf(code: number): Kind {
  const character = String.fromCharCode(code);
  return isWordCharacter(character) || isUnspaced(character) || !character.isWellFormed()
    ? Kind.Letter
    : Kind.Separator;
}

/** Numbers words in the order that it meets them. */
export class Lexicon {
  readonly words: string[] = [];
  private readonly ids = new Map<string, number>();
  private readonly kinds = new Uint8Array(2 ** 16);
  /** By hash, where a run is in `runs`. */
  private readonly slots = new Int32Array(2 ** SLOT_BITS);
  private readonly runs = new Int32Array(RUNS_SIZE);
  private runsEnd = 1;
  private runCount = 0;
  private textCount = 0;
  // A typed array is read several times faster than a string, which V8 has many shapes of.
  private codes = new Uint16Array();
  private bytes = Buffer.alloc(0);

  idOf(word: string): number {
    let id = this.ids.get(word);
    if (id === undefined) this.ids.set(word, (id = this.words.push(word) - 1));
    return id;
  }

  clear(): void {
    this.words.length = 0;
    this.ids.clear();
    this.forgetRuns();
  }

  /** Visits each word of the text at least once. */
  scan(text: string, visit: (id: number) => void): void {
    const { length } = text;
    if (this.codes.length <= length) {
      this.codes = new Uint16Array(Math.max(2 ** 16, length + 1));
      this.bytes = Buffer.from(this.codes.buffer);
    }
    const { codes, kinds, runs } = this;
    const textNumber = ++this.textCount;
    this.bytes.write(text, "utf16le");
    codes[length] = SPACE;

    for (let index = 0; index < length; index++) {
      let code = codes[index]!;
      if ((kinds[code] ||= kindOf(code)) === Kind.Separator) continue;
      const start = index;
      let hash = code;
      while ((kinds[(code = codes[++index]!)] ||= kindOf(code)) !== Kind.Separator)
        hash = (Math.imul(hash, 131) + code) | 0;
      if (index - start > MAX_WORD_LENGTH) {
        // A word cut from a long run would keep all of the run alive.
        for (const word of structuredClone(this.tokensAt(start, index))) visit(this.idOf(word));
        continue;
      }
      const run = this.runAt(start, index - start, hash);
      if (runs[run + Field.LastText] === textNumber) continue;
      runs[run + Field.LastText] = textNumber;
      const first = run + Field.Characters + index - start;
      for (let at = first, end = first + runs[run + Field.WordCount]!; at < end; at++) visit(runs[at]!);
    }
  }

  private forgetRuns(): void {
    this.slots.fill(0);
    [this.runsEnd, this.runCount] = [1, 0];
  }

  private tokensAt(start: number, end: number): string[] {
    return tokensOf(this.bytes.toString("utf16le", 2 * start, 2 * end));
  }

  private runAt(start: number, length: number, hash: number): number {
    const { slots, runs, codes } = this;
    for (let slot = Math.imul(hash, 0x9e3779b1) >>> (32 - SLOT_BITS); ; slot = (slot + 1) & (2 ** SLOT_BITS - 1)) {
      const run = slots[slot]!;
      if (run === 0) return this.remember(start, length, slot) ?? this.runAt(start, length, hash);
      if (runs[run + Field.Length] !== length) continue;
      let same = 0;
      while (same < length && runs[run + Field.Characters + same] === codes[start + same]) same++;
      if (same === length) return run;
    }
  }

  /** With no room left, it forgets every run instead. */
  private remember(start: number, length: number, slot: number): number | undefined {
    const { runs, runsEnd: run } = this;
    const words = this.tokensAt(start, start + length);
    if (++this.runCount > MAX_RUNS || run + Field.Characters + length + words.length > RUNS_SIZE) {
      this.forgetRuns();
      return undefined;
    }
    runs[run + Field.LastText] = 0;
    runs[run + Field.Length] = length;
    runs[run + Field.WordCount] = words.length;
    let end = run + Field.Characters;
    for (let at = start; at < start + length; at++) runs[end++] = this.codes[at]!;
    for (const word of words) runs[end++] = this.idOf(word);
    this.runsEnd = end;
    return (this.slots[slot] = run);
  }
}
