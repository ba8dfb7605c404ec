import type { Database } from "../../base/sqlite";
import { TEXT_TABLES, type TextTable } from "../file";
import type { RowRange } from "../rows";

const MAX_WAITING_LENGTH = 4_000_000;

/** Makes messages searchable by their words. */
export class TextIndexer {
  /**
   * FTS5 writes a new segment whenever row ids go down or another statement takes a savepoint, and each segment has to
   * be merged later. So tokens wait here, and go in together and in order.
   */
  private waiting: { row: number; table: TextTable; tokens: string }[] = [];
  private waitingLength = 0;

  constructor(private readonly index: Database) {}

  add(row: number, table: TextTable, tokens: string): void {
    this.waiting.push({ row, table, tokens });
    if ((this.waitingLength += tokens.length) > MAX_WAITING_LENGTH) this.flush();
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
      const sql = `INSERT INTO ${table} (rowid, tokens) VALUES (CAST(? AS INTEGER), ?)`;
      for (const message of this.waiting) if (message.table === table) this.index.run(sql, message.row, message.tokens);
    }
    [this.waiting, this.waitingLength] = [[], 0];
  }
}
