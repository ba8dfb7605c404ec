/** Asks the FTS5 tables which messages hold some tokens, and which tokens there are. */
import type { Database } from "../../base/sqlite";
import type { TextTable } from "../file";
import type { Rows } from "../row-lists";
import { allRows, KEY_OF_ROW } from "../rows";

/** Row ids joined by commas, as bytes: many times faster to get out of SQLite than rows, and off the heap. */
const JOINED = "CAST(coalesce(group_concat(id) || ',', '') AS BLOB)";

export function selectRows(index: Database, select: string, ...values: (string | number)[]): Rows {
  return parseRows(index.value<Uint8Array>(`WITH found(id) AS (${select}) SELECT ${JOINED} FROM found`, ...values));
}

function parseRows(digits: Uint8Array = new Uint8Array()): Rows {
  // No row id is shorter than nine digits.
  const rows = new Float64Array(digits.length / 10);
  let count = 0;
  let row = 0;
  for (let at = 0; at < digits.length; at++) {
    const digit = digits[at]! - 48;
    if (digit >= 0) row = row * 10 + digit;
    else {
      rows[count++] = row;
      row = 0;
    }
  }
  return rows.subarray(0, count);
}

export function rowsMatching(index: Database, table: TextTable, expression: string): Rows {
  return selectRows(index, `SELECT rowid FROM ${table}(?)`, expression);
}

export function keysMatching(index: Database, table: TextTable, expression: string): number[] {
  return index.numbers(`SELECT DISTINCT ${KEY_OF_ROW} FROM (SELECT rowid AS row FROM ${table}(?))`, expression);
}

/** Undefined if there are more than `limit`. */
export function fewRowsMatching(
  index: Database,
  table: TextTable,
  expression: string,
  limit: number,
): Rows | undefined {
  const sql = `WITH found(id) AS (SELECT rowid FROM ${table}(?) LIMIT ${limit + 1})
    SELECT ${JOINED} FROM found HAVING count(*) <= ${limit}`;
  const digits = index.value<Uint8Array>(sql, expression);
  return digits && parseRows(digits);
}

/** Looks each of these sessions up by itself. */
export function rowsMatchingIn(index: Database, table: TextTable, expression: string, keys: number[]): Rows {
  // FTS5 ignores bounds that are not integers. SQLite checks them again for each row, so they are taken out of JSON once.
  const sql = `WITH ranges (low, high) AS MATERIALIZED (SELECT value ->> 0, value ->> 1 FROM json_each(?))
    SELECT ${table}.rowid FROM ranges CROSS JOIN ${table}(?) WHERE ${table}.rowid BETWEEN low AND high`;
  return selectRows(index, sql, JSON.stringify(keys.toSorted((a, b) => a - b).map(allRows)), expression);
}

export function tokensPresent(index: Database, table: TextTable, tokens: string[]): string[] {
  const sql = `SELECT value FROM json_each(?) WHERE EXISTS (SELECT 1 FROM ${table}('"' || value || '"'))`;
  return index.column(sql, JSON.stringify(tokens));
}

/** Another thread cannot interrupt a statement, so the vocabulary is read a letter at a time. */
const VOCABULARY_PARTS = [..."0123456789abcdefghijklmnopqrstuvwxyz"]
  .map((letter) => [letter, `${letter}\u{10ffff}`])
  .concat([["{", "\u{10ffff}"]]);

/** The words that contain any of the fragments, in parts. */
export function* wordsContaining(index: Database, table: TextTable, fragments: string[]): Generator<string[]> {
  const sql = `SELECT term FROM ${table}Words WHERE term >= ? AND term < ?
    AND EXISTS (SELECT 1 FROM json_each(?) WHERE instr(term, value))`;
  for (const part of VOCABULARY_PARTS) yield index.column<string>(sql, ...part, JSON.stringify(fragments));
}

/** The conversation's words that have this start and about this length, or are among `others`; most used first. */
export function similarWords(index: Database, start: string, length: number, others: string[]): string[] {
  const sql = `SELECT group_concat(term, ' ' ORDER BY doc DESC) FROM (
    SELECT term, doc FROM chatWords WHERE term >= ?1 AND term < ?1 || char(1114111) AND abs(length(term) - ?2) <= 2
    UNION ALL SELECT term, doc FROM json_each(?3) CROSS JOIN chatWords ON term = value)`;
  return index.value<string | null>(sql, start, length, JSON.stringify(others))?.split(" ") ?? [];
}
