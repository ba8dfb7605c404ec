import type { Database } from "../../base/sqlite";
import { TEXT_TABLES, type TextTable } from "../file";
import type { RowRange } from "../rows";

const WAITING_BYTES = 4_000_000;

/** Makes messages searchable by their words. */
export class TextIndexer {
  /**
   * FTS5 writes a new segment whenever row ids go down or another statement takes a savepoint, and each segment has to
   * be merged later. So tokens wait here, and go in together and in order.
   */
  private waiting: { row: number; table: TextTable; start: number; end: number }[] = [];
  /** Their bytes. As strings they would outlive the young generation, and the heap would grow to several times its need. */
  private bytes = Buffer.allocUnsafeSlow(WAITING_BYTES);

  constructor(private readonly index: Database) {}

  add(row: number, table: TextTable, tokens: string): void {
    const length = Buffer.byteLength(tokens);
    if ((this.waiting.at(-1)?.end ?? 0) + length > this.bytes.length) this.flush();
    if (length > this.bytes.length) this.bytes = Buffer.allocUnsafeSlow(length);
    const start = this.waiting.at(-1)?.end ?? 0;
    this.waiting.push({ row, table, start, end: start + this.bytes.write(tokens, start) });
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
    this.waiting.sort((a, b) => a.row - b.row);
    for (const table of TEXT_TABLES) {
      const sql = `INSERT INTO ${table} (rowid, tokens) VALUES (CAST(? AS INTEGER), CAST(? AS TEXT))`;
      for (const each of this.waiting)
        if (each.table === table) this.index.run(sql, each.row, this.bytes.subarray(each.start, each.end));
    }
    this.waiting = [];
  }
}
