import type { Database } from "../../base/sqlite";
import { TEXT_TABLES, type TextTable } from "../file";
import { keyOf, type RowRange } from "../rows";

const WAITING_BYTES = 4_000_000;
const WORTH_FLUSHING_BYTES = WAITING_BYTES / 2;
const WAITING_MESSAGES = 40_000;

/**
 * Makes messages searchable by their words.
 *
 * FTS5 writes a new segment whenever row ids go down or another statement takes a savepoint, and each segment has to be
 * merged later. So tokens wait here, and go in together and in order. They wait in typed arrays: as strings and objects
 * they would outlive the young generation, and the heap would grow to several times its need.
 */
export class TextIndexer {
  private count = 0;
  private readonly rows = new Float64Array(WAITING_MESSAGES);
  private readonly tables = new Uint8Array(WAITING_MESSAGES);
  /** Where each message's tokens start, and after them where the next one's will. */
  private readonly starts = new Uint32Array(WAITING_MESSAGES + 1);
  private bytes = Buffer.allocUnsafeSlow(WAITING_BYTES);

  constructor(private readonly index: Database) {}

  add(row: number, table: TextTable, tokens: string): void {
    const { rows, tables, starts } = this;
    // The most that it can take. Counting its bytes would cost as much as writing them.
    const length = 3 * tokens.length;
    const used = starts[this.count]!;
    // Rows are most out of order within a session, so the best time is between two.
    const isDue = used > WORTH_FLUSHING_BYTES && keyOf(row) !== keyOf(rows[this.count - 1]!);
    if (isDue || this.count === WAITING_MESSAGES || used + length > this.bytes.length) this.flush();
    if (length > this.bytes.length) this.bytes = Buffer.allocUnsafeSlow(length);
    const at = this.count++;
    rows[at] = row;
    tables[at] = TEXT_TABLES.indexOf(table);
    starts[at + 1] = starts[at]! + this.bytes.write(tokens, starts[at]!);
  }

  /** `_docsize` lists the rows of an FTS5 table. */
  remove(range: RowRange): void {
    this.flush();
    for (const table of TEXT_TABLES) {
      const sql = `DELETE FROM ${table} WHERE rowid IN (SELECT id FROM ${table}_docsize WHERE id BETWEEN ? AND ?)`;
      this.index.run(sql, ...range);
    }
  }

  flush(): void {
    const { rows, tables, starts, bytes } = this;
    const order = new Uint32Array(this.count).map((_, at) => at).sort((a, b) => rows[a]! - rows[b]!);
    TEXT_TABLES.forEach((table, number) => {
      const sql = `INSERT INTO ${table} (rowid, tokens) VALUES (CAST(? AS INTEGER), CAST(? AS TEXT))`;
      for (const at of order)
        if (tables[at] === number) this.index.write(sql, rows[at]!, bytes.subarray(starts[at], starts[at + 1]));
    });
    this.count = 0;
  }
}
