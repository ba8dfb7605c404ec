import type { Database } from "../../base/sqlite";
import { Lexicon } from "./lexicon";
import { PageWriter } from "./page-writer";
import type { Span } from "./segments";

/** What is kept for each word while its list grows. */
const enum Field {
  LastMessage,
  Start,
  End,
  Limit,
  Count,
}

/** A span also numbers the few prompts and answers that lie between its messages. */
const MAX_GAP = 16;
const LONGEST_GAP_BYTES = 5;
const MAX_HEAP_BYTES = 24 * 2 ** 20;
const MAX_WORDS = 200_000;

/** Gathers word lists in memory, and writes them as a segment. */
export class SegmentWriter {
  private readonly lexicon = new Lexicon();
  private spans: Span[] = [];
  private messageCount = 0;
  private fields = new Int32Array(2 * MAX_WORDS * Field.Count);
  /** The lists. One that outgrows its room moves to the end, into twice as much. */
  private heap = new Uint8Array(2 * MAX_HEAP_BYTES);
  private heapEnd = 0;
  private readonly addToLatest = (id: number): void => this.add(id, this.messageCount);

  constructor(private readonly index: Database) {}

  addMessage(row: number, text: string, markers: string[]): void {
    this.number(row);
    this.lexicon.scan(text, this.addToLatest);
    for (const marker of markers) this.addToLatest(this.lexicon.idOf(marker));
    if (this.heapEnd > MAX_HEAP_BYTES || this.lexicon.words.length > MAX_WORDS) this.flush();
  }

  /** Gives the row the next number. */
  number(row: number): number {
    const span = this.spans.at(-1);
    const gap = span ? row - (span[0] + span[1] - 1) : 0;
    if (!span || gap <= 0 || gap > MAX_GAP) {
      this.spans.push([row, 1]);
      return ++this.messageCount;
    }
    span[1] += gap;
    return (this.messageCount += gap);
  }

  /** Adds to the word's list. The numbers must go up. */
  adderFor(word: string): (message: number) => void {
    const id = this.lexicon.idOf(word);
    return (message) => this.add(id, message);
  }

  private add(id: number, message: number): void {
    const word = id * Field.Count;
    if (word >= this.fields.length) this.fields = enlarged(this.fields, new Int32Array(2 * word));
    const { fields } = this;
    let gap = message - fields[word + Field.LastMessage]!;
    if (gap <= 0) return;
    if (fields[word + Field.End]! + LONGEST_GAP_BYTES > fields[word + Field.Limit]!) this.makeRoom(word);
    let end = fields[word + Field.End]!;
    for (; gap > 127; gap >>>= 7) this.heap[end++] = gap | 128;
    this.heap[end] = gap;
    fields[word + Field.End] = end + 1;
    fields[word + Field.LastMessage] = message;
  }

  private makeRoom(word: number): void {
    const { fields, heapEnd } = this;
    const [start, end] = [fields[word + Field.Start]!, fields[word + Field.End]!];
    this.heapEnd += 2 * (end - start + LONGEST_GAP_BYTES);
    if (this.heapEnd > this.heap.length) this.heap = enlarged(this.heap, new Uint8Array(2 * this.heapEnd));
    if (end > start) this.heap.copyWithin(heapEnd, start, end);
    fields[word + Field.Start] = heapEnd;
    fields[word + Field.End] = heapEnd + end - start;
    fields[word + Field.Limit] = this.heapEnd;
  }

  flush(): void {
    const { index, lexicon, fields } = this;
    if (this.messageCount === 0) return;
    const sql = "INSERT INTO segments (messageCount, bytes, spans) VALUES (?, ?, ?)";
    const segment = index.run(sql, this.messageCount, this.heapEnd, JSON.stringify(this.spans)).lastInsertRowid;
    const pages = new PageWriter(index, segment, this.messageCount, this.heap);
    for (const text of lexicon.words.filter((_, id) => fields[id * Field.Count + Field.LastMessage]).sort()) {
      const word = lexicon.idOf(text) * Field.Count;
      pages.add(text, fields[word + Field.Start]!, fields[word + Field.End]!);
    }
    pages.end();
    fields.fill(0, 0, lexicon.words.length * Field.Count);
    [this.spans, this.messageCount, this.heapEnd] = [[], 0, 0];
    if (lexicon.words.length > MAX_WORDS) lexicon.clear();
  }
}

function enlarged<Values extends Int32Array | Uint8Array>(values: Values, larger: Values): Values {
  larger.set(values);
  return larger;
}
