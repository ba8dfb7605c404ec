import type { Database } from "../../base/sqlite";
import type { TextTable } from "../index-file";

const MAX_LENGTH = 2_000_000;
const INSERTS = {
  chat: "INSERT INTO chat (rowid, tokens) VALUES (CAST(? AS INTEGER), ?)",
  tools: "INSERT INTO tools (rowid, tokens) VALUES (CAST(? AS INTEGER), ?)",
};

/**
 * FTS5 writes a new segment whenever row ids go down or another statement takes a savepoint, and each segment has to
 * be merged later. So tokens wait here, and go in together and in order.
 */
export class TokenQueue {
  private waiting: { table: TextTable; row: number; tokens: string }[] = [];
  private length = 0;

  constructor(private readonly index: Database) {}

  add(table: TextTable, row: number, tokens: string): void {
    this.waiting.push({ table, row, tokens });
    if ((this.length += tokens.length) > MAX_LENGTH) this.flush();
  }

  flush(): void {
    for (const { table, row, tokens } of this.waiting.sort((a, b) => a.row - b.row)) {
      this.index.run(INSERTS[table], row, tokens);
    }
    [this.waiting, this.length] = [[], 0];
  }
}
