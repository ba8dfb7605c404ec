/**
 * Mirrors the history tables of a database that also holds credentials, through the far side's sqlite3.
 * Rows are compared in runs of neighbouring row ids, and only the runs that differ are sent. They come as JSON and are
 * bound as values: no SQL from the other side is run here.
 */
import type { HistoryDatabase } from "../agents/agent";
import { LeftoffError } from "../base/errors";
import { createPrivately } from "../base/private-file";
import { quoteForAnyShell } from "../base/shell";
import { Database } from "../base/sqlite";
import { oneLine, printable, truncate } from "../base/text";
import { runThere, type Link } from "./ssh";

const RUN_ROWS = 32;
const BATCH = { bytes: 8 * 2 ** 20, runs: 400 };

type Tables = HistoryDatabase["tables"];
type Value = string | number | Uint8Array | null;
type Ask = (sql: string) => Promise<Value[][]>;

interface Run {
  table: string;
  number: number;
  bytes: number;
  stamp: string;
}

/** The database could not be read there. The rest of the sync goes on. */
export class UnreadableDatabase extends LeftoffError {}

function parseRow(line: string): Value[] {
  try {
    const row: unknown = JSON.parse(line);
    // Bytes come as a list that holds their hex.
    if (Array.isArray(row))
      return row.map((value) => (value && typeof value === "object" ? Buffer.from(String(value), "hex") : value));
  } catch {
    // Reported below.
  }
  throw new UnreadableDatabase("sqlite3 gave an answer that is not a row");
}

function asker(link: Link, file: string): Ask {
  const sqlite = `sqlite3 -batch -bail -readonly -init /dev/null ${quoteForAnyShell(`./${file}`)}`;
  return async (sql) => {
    const { outcome, lines, stderr } = await runThere(link, `${sqlite} <<'END'\n.timeout 5000\n${sql}\nEND`);
    if (outcome !== "ok") throw new UnreadableDatabase(truncate(oneLine(printable(stderr)), 200));
    return lines.filter(Boolean).map(parseRow);
  };
}

async function columnsThere(ask: Ask, tables: Tables): Promise<Map<string, string[]>> {
  const names = Object.keys(tables);
  const rows = await ask(
    names.map((table) => `SELECT json_array('${table}', name) FROM pragma_table_info('${table}');`).join("\n"),
  );
  const columnsOf = (table: string): string[] =>
    rows
      .flatMap(([of, name]) => (of === table && typeof name === "string" && /^\w+$/.test(name) ? name : []))
      .filter((name) => tables[table]?.columns?.includes(name) ?? true);
  return new Map(names.map((table) => [table, columnsOf(table)] as const).filter(([, found]) => found.length > 0));
}

const rowsOf = (tables: Tables, table: string): string => `${table} WHERE (${tables[table]?.where ?? 1})`;

const listOf = (columns: string[]): string => columns.map((name) => `"${name}"`).join(", ");

function matchSchema(mirror: Database, tables: Tables, columns: Map<string, string[]>): void {
  mirror.exec("CREATE TABLE IF NOT EXISTS leftoff_runs (name, number INTEGER, stamp, PRIMARY KEY (name, number))");
  for (const [table, { lookups = [] }] of Object.entries(tables)) {
    const wanted = columns.get(table) ?? [];
    if (mirror.column("SELECT name FROM pragma_table_info(?)", table).join() === wanted.join()) continue;
    mirror.exec(`DROP TABLE IF EXISTS ${table}`);
    mirror.run("DELETE FROM leftoff_runs WHERE name = ?", table);
    if (wanted.length > 0) mirror.exec(`CREATE TABLE ${table} (${listOf(wanted)})`);
    for (const column of lookups.filter((name) => wanted.includes(name)))
      mirror.exec(`CREATE INDEX ${table}_by_${column} ON ${table} (${column})`);
  }
}

/** A run's stamp is its count, its length and the sum of its numbers, among which are the times of its last changes. */
async function runsThere(ask: Ask, tables: Tables, columns: Map<string, string[]>): Promise<Run[]> {
  const queries = [...columns].map(([table, names]) => {
    const sum = (of: (name: string) => string): string => names.map((name) => `total(${of(`"${name}"`)})`).join(" + ");
    const numbers = sum((name) => `CASE typeof(${name}) WHEN 'integer' THEN ${name} % 1000000007 END`);
    return `SELECT json_array('${table}', rowid / ${RUN_ROWS}, ${sum((name) => `length(${name})`)}, count(*), ${numbers})
      FROM ${rowsOf(tables, table)} GROUP BY rowid / ${RUN_ROWS};`;
  });
  const runs = (await ask(queries.join("\n"))).map(([table, number, ...stamp]) => ({
    table: String(table),
    number: Number(number),
    bytes: Number(stamp[0]),
    stamp: stamp.join(),
  }));
  return runs.filter(({ table, number }) => columns.has(table) && Number.isSafeInteger(number));
}

function* batchesOf(runs: Run[]): Generator<Run[]> {
  let [batch, bytes]: [Run[], number] = [[], 0];
  for (const run of runs) {
    batch.push(run);
    if ((bytes += run.bytes) < BATCH.bytes && batch.length < BATCH.runs) continue;
    yield batch;
    [batch, bytes] = [[], 0];
  }
  if (batch.length > 0) yield batch;
}

const rangeOf = ({ number }: Pick<Run, "number">): string =>
  `rowid BETWEEN ${number * RUN_ROWS} AND ${(number + 1) * RUN_ROWS - 1}`;

function dropRun(mirror: Database, run: Pick<Run, "table" | "number">): void {
  mirror.exec(`DELETE FROM ${run.table} WHERE ${rangeOf(run)}`);
  mirror.run("DELETE FROM leftoff_runs WHERE name = ? AND number = ?", run.table, run.number);
}

async function fetchRuns(
  ask: Ask,
  mirror: Database,
  tables: Tables,
  columns: Map<string, string[]>,
  runs: Run[],
): Promise<void> {
  const queries = runs.map((run) => {
    const blob = (name: string): string =>
      tables[run.table]?.isBinary ? `json_array(hex("${name}"))` : `CAST("${name}" AS TEXT)`;
    const values = (columns.get(run.table) ?? []).map(
      (name) => `CASE typeof("${name}") WHEN 'blob' THEN ${blob(name)} ELSE "${name}" END`,
    );
    return `SELECT json_array('${run.table}', rowid, ${values.join(", ")}) FROM ${rowsOf(tables, run.table)} AND ${rangeOf(run)};`;
  });
  const rows = await ask(queries.join("\n"));
  mirror.transaction(() => {
    for (const run of runs) {
      dropRun(mirror, run);
      mirror.run("INSERT INTO leftoff_runs VALUES (?, ?, ?)", run.table, run.number, run.stamp);
    }
    for (const [table, ...values] of rows) {
      const names = columns.get(String(table));
      if (!names || names.length !== values.length - 1) throw new UnreadableDatabase("sqlite3 gave a row of no table");
      const places = values.map(() => "?").join(", ");
      mirror.run(`INSERT OR REPLACE INTO ${table} (rowid, ${listOf(names)}) VALUES (${places})`, ...values);
    }
  });
}

/** Each batch is committed with its stamps, so a sync that is cut goes on where it stopped. */
export async function fetchTables(link: Link, farFile: string, mirrorFile: string, tables: Tables): Promise<void> {
  const ask = asker(link, farFile);
  const columns = await columnsThere(ask, tables);
  const runs = await runsThere(ask, tables, columns);
  createPrivately(mirrorFile);
  const mirror = await Database.open(mirrorFile);
  try {
    mirror.transaction(() => matchSchema(mirror, tables, columns));
    const nameOf = ({ table, number }: Pick<Run, "table" | "number">): string => `${table} ${number}`;
    const stored = mirror.all<Omit<Run, "bytes">>(`SELECT name AS "table", number, stamp FROM leftoff_runs`);
    const stamps = new Map(stored.map((run) => [nameOf(run), run.stamp]));
    for (const batch of batchesOf(runs.filter((run) => stamps.get(nameOf(run)) !== run.stamp)))
      await fetchRuns(ask, mirror, tables, columns, batch);
    const present = new Set(runs.map(nameOf));
    mirror.transaction(() => stored.filter((run) => !present.has(nameOf(run))).forEach((run) => dropRun(mirror, run)));
  } finally {
    mirror.close();
  }
}
