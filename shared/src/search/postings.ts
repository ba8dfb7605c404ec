import { INDEXED_PREFIX_LENGTH, type TextTable } from "../store/index-file";
import type { Snapshot } from "../store/reading/snapshot";
import { allRows, firstRow, keyOf, type RowRange } from "../store/rows";
import { expressionOf, type Lookup } from "./matching/needs";
import { toolRows } from "./tool-rows";

/** Row ids, ascending. */
export type Rows = Float64Array;
/** By session key. */
export type Hits = Map<number, Rows>;

/** Looking one session up costs about as much as reading this many rows. */
const LOOKUP_ROWS = 600;
const MAX_LOOKED_UP_SHARE = 0.25;
const SAMPLE_ROWS = 1000;
const MAX_CACHED_ROWS = 2_000_000;
const MAX_CACHED_QUERIES = 200;

/** Values that hold until the catalog changes. The oldest go first. */
export class Memory<Value> {
  private readonly stores = new WeakMap<object, { revision: string; values: Map<string, Value> }>();

  constructor(private readonly isTooMuch: (values: Value[]) => boolean) {}

  get({ catalog }: Snapshot, key: string, make: () => Value): Value {
    let store = this.stores.get(catalog);
    if (store?.revision !== catalog.revision)
      this.stores.set(catalog, (store = { revision: catalog.revision, values: new Map() }));
    const { values } = store;
    const value = values.get(key) ?? make();
    values.delete(key);
    values.set(key, value);
    for (const oldest of values.keys()) {
      if (oldest === key || !this.isTooMuch([...values.values()])) break;
      values.delete(oldest);
    }
    return value;
  }
}

/** Each keystroke asks again for the words before it. */
const recent = new Memory<{ rows: Rows; complete: boolean }>(
  (all) => all.length > MAX_CACHED_QUERIES || all.reduce((sum, { rows }) => sum + rows.length, 0) > MAX_CACHED_ROWS,
);

const LONG_PREFIX = new RegExp(`[^" ]{${INDEXED_PREFIX_LENGTH + 1}}"\\*`, "u");

/** FTS5 gathers all the messages of a long prefix, however few of them are asked for. */
function hasLongPrefix(query: string): boolean {
  return LONG_PREFIX.test(query);
}

/** Row ids joined by commas, as bytes: many times faster to get out of SQLite than rows, and off the heap. */
export function joined(column: string): string {
  return `CAST(group_concat(${column}) || ',' AS BLOB)`;
}

/** The statement selects one `joined` column. */
export function selectRows({ index }: Snapshot, sql: string, ...values: (string | number)[]): Rows {
  const digits = index.value<Uint8Array | null>(sql, ...values) ?? new Uint8Array();
  // No row id is shorter than seven digits.
  const rows = new Float64Array(digits.length >> 3);
  let [count, row] = [0, 0];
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

export function queryOf({ need, unless }: Lookup): string {
  return unless ? `${expressionOf(need)} NOT ${expressionOf(unless)}` : expressionOf(need);
}

/** The prompts and answers that match an FTS5 query. */
export function chatRows(snapshot: Snapshot, query: string, limit = Infinity): Rows {
  const known = recent.get(snapshot, `chat ${query}`, () => ({ rows: new Float64Array(), complete: false }));
  if (!known.complete && known.rows.length < limit) {
    const isCut = limit < Infinity && !hasLongPrefix(query);
    const source = isCut ? `(SELECT rowid FROM chat(?) LIMIT ${limit})` : "chat(?)";
    known.rows = selectRows(snapshot, `SELECT ${joined("rowid")} FROM ${source}`, query);
    known.complete = !isCut || known.rows.length < limit;
  }
  return known.rows.subarray(0, limit);
}

/** How many rows the query has, judging by its first few. */
function estimatedCount(snapshot: Snapshot, query: string): number {
  const sample = chatRows(snapshot, query, SAMPLE_ROWS);
  if (sample.length < SAMPLE_ROWS) return sample.length;
  return (SAMPLE_ROWS * snapshot.catalog.listings.length) / (keyOf(sample.at(-1)!) - keyOf(sample[0]!) + 1);
}

/** `chatRows` for these sessions at least. They are looked up by themselves if they are few and the words are common. */
export function chatRowsAmong(snapshot: Snapshot, query: string, sessions: Map<number, unknown>): Rows {
  const sessionCount = snapshot.catalog.listings.length;
  if (sessions.size > MAX_LOOKED_UP_SHARE * sessionCount || hasLongPrefix(query)) return chatRows(snapshot, query);
  const rowCount = estimatedCount(snapshot, query);
  const maxGap = (LOOKUP_ROWS * sessionCount) / rowCount;
  const ranges: RowRange[] = [];
  for (const key of [...sessions.keys()].sort((a, b) => a - b)) {
    const last = ranges.at(-1);
    if (last && key - keyOf(last[1]) <= maxGap) last[1] = allRows(key)[1];
    else ranges.push(allRows(key));
  }
  const spanned = ranges.reduce((sum, [first, last]) => sum + keyOf(last) - keyOf(first) + maxGap, 0);
  // All the rows are worth some more time, since the next keystroke can use them again.
  if (spanned > sessionCount / 2) return chatRows(snapshot, query);
  // FTS5 ignores bounds that are not integers.
  const sql = `SELECT ${joined("chat.rowid")} FROM json_each(?) CROSS JOIN chat(?)
    WHERE chat.rowid BETWEEN value ->> 0 AND value ->> 1`;
  return selectRows(snapshot, sql, JSON.stringify(ranges), query);
}

export function matchingRows(snapshot: Snapshot, table: TextTable, lookup: Lookup): Rows {
  if (table === "chat") return chatRows(snapshot, queryOf(lookup));
  const find = (): Rows => merged([...toolRows(snapshot, lookup)]);
  return recent.get(snapshot, JSON.stringify(lookup), () => ({ rows: find(), complete: true })).rows;
}

/** How many rows are below this one. */
export function countBelow(rows: Rows, row: number, from = 0): number {
  let high = rows.length;
  while (from < high) {
    const middle = (from + high) >> 1;
    if (rows[middle]! < row) from = middle + 1;
    else high = middle;
  }
  return from;
}

export function includesRow(rows: Rows | undefined, row: number): boolean {
  return rows?.[countBelow(rows, row)] === row;
}

export function bySession(rows: Rows, wanted: { has(key: number): boolean }): Hits {
  const hits: Hits = new Map();
  for (let start = 0, end; start < rows.length; start = end) {
    const key = keyOf(rows[start]!);
    end = countBelow(rows, firstRow(key + 1), start);
    if (wanted.has(key)) hits.set(key, rows.subarray(start, end));
  }
  return hits;
}

export function countOf(hits: Hits): number {
  let count = 0;
  for (const rows of hits.values()) count += rows.length;
  return count;
}

/** The rows of lists that may be in any order. */
export function merged(lists: Float64Array[]): Rows {
  const all = new Float64Array(lists.reduce((sum, rows) => sum + rows.length, 0));
  lists.reduce((offset, rows) => (all.set(rows, offset), offset + rows.length), 0);
  let count = 0;
  for (const row of all.sort()) if (row !== all[count - 1]) all[count++] = row;
  return all.subarray(0, count);
}

export function union(lists: (Rows | undefined)[]): Rows {
  const present = lists.filter((rows) => rows !== undefined && rows.length > 0) as Rows[];
  return present.length === 1 ? present[0]! : merged(present);
}
