import type { DatabaseSync, SQLInputValue, StatementSync } from "node:sqlite";
import { LeftoffError } from "./errors";

type Driver = typeof DatabaseSync;
export type SqlValue = SQLInputValue;

/** A few sizes serve any number of rows, and each is a statement that has to be prepared. */
const ROWS_AT_ONCE = [32, 8, 1];

let driver: Promise<Driver> | undefined;

/** Node 22.13 to 22.15 have the module but no FTS5, so the version number cannot decide. */
function builtInDriver(): Driver | undefined {
  const { emitWarning } = process;
  // Node 22 calls the module experimental on stderr, which is not the user's concern.
  process.emitWarning = () => {};
  try {
    const { DatabaseSync } = process.getBuiltinModule("node:sqlite");
    const probe = new DatabaseSync(":memory:");
    probe.exec("CREATE VIRTUAL TABLE probe USING fts5(text)");
    probe.close();
    return DatabaseSync;
  } catch {
    return undefined;
  } finally {
    process.emitWarning = emitWarning;
  }
}

async function packagedDriver(): Promise<Driver> {
  try {
    return (await import("@photostructure/sqlite")).DatabaseSync as unknown as Driver;
  } catch (cause) {
    throw new LeftoffError(
      `Leftoff needs SQLite with FTS5, which this app's Node ${process.versions.node} lacks. Update to a version that runs Node 22.16 or later (VS Code 1.103, or a current Raycast).`,
      { cause },
    );
  }
}

const failedFiles = new WeakMap<object, string>();

/** Which database an error came from. Leftoff opens its own and the agents', and must only ever repair its own. */
export function failedFileOf(error: unknown): string | undefined {
  return failedFiles.get(Object(error) as object);
}

/** A connection that prepares each statement once. */
export class Database {
  private readonly statements = new Map<string, StatementSync>();
  private lastAttached: string | undefined;

  private constructor(
    private readonly connection: DatabaseSync,
    private readonly file: string,
  ) {}

  static async open(file: string, { readOnly = false, busyTimeoutMs = 10_000 } = {}): Promise<Database> {
    driver ??= Promise.resolve(builtInDriver() ?? packagedDriver());
    const connection = new (await driver)(file, { readOnly });
    connection.exec(`PRAGMA busy_timeout = ${busyTimeoutMs}`);
    return new Database(connection, file);
  }

  private prepared(sql: string): StatementSync {
    let statement = this.statements.get(sql);
    if (!statement) this.statements.set(sql, (statement = this.connection.prepare(sql)));
    return statement;
  }

  private attempt<Result>(work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      failedFiles.set(Object(error) as object, this.file);
      throw error;
    }
  }

  exec(sql: string): void {
    this.attempt(() => this.connection.exec(sql));
  }

  run(sql: string, ...values: SqlValue[]): { changes: number; lastInsertRowid: number } {
    const { changes, lastInsertRowid } = this.attempt(() => this.prepared(sql).run(...values));
    return { changes: Number(changes), lastInsertRowid: Number(lastInsertRowid) };
  }

  /** `run` without its result, which takes about as long to make as a small row does to write. */
  write(sql: string, ...values: SqlValue[]): void {
    this.attempt(() => this.prepared(sql).get(...values));
  }

  /**
   * `insert` is the statement up to its VALUES, and `values` are those of any number of rows, end to end. They go in many
   * at a time, since a call of the driver costs about as much as a row.
   */
  insertAll(insert: string, columnCount: number, values: SqlValue[]): void {
    const row = `(${"?,".repeat(columnCount - 1)}?)`;
    let at = 0;
    for (const count of ROWS_AT_ONCE) {
      const [sql, size] = [`${insert} VALUES ${row}${`,${row}`.repeat(count - 1)}`, count * columnCount];
      for (; at + size <= values.length; at += size) this.write(sql, ...values.slice(at, at + size));
    }
  }

  all<Row>(sql: string, ...values: SqlValue[]): Row[] {
    return this.attempt(() => this.prepared(sql).all(...values)) as Row[];
  }

  /** Runs the statement to its end, so that it holds no read lock afterwards. */
  get<Row>(sql: string, ...values: SqlValue[]): Row | undefined {
    return this.all<Row>(sql, ...values)[0];
  }

  /** The first column of every row. */
  column<Value>(sql: string, ...values: SqlValue[]): Value[] {
    return this.all<Record<string, Value>>(sql, ...values).map((row) => Object.values(row)[0] as Value);
  }

  /** The only column of every row. One JSON text leaves SQLite several times faster than many rows. */
  numbers(sql: string, ...values: SqlValue[]): number[] {
    const json = this.value<string>(
      `WITH found(number) AS (${sql}) SELECT json_group_array(number) FROM found`,
      ...values,
    );
    return JSON.parse(json ?? "[]") as number[];
  }

  value<Value>(sql: string, ...values: SqlValue[]): Value | undefined {
    return this.column<Value>(sql, ...values)[0];
  }

  transaction<Result>(work: () => Result, mode: "IMMEDIATE" | "DEFERRED" = "IMMEDIATE"): Result {
    this.exec(`BEGIN ${mode}`);
    try {
      const result = work();
      this.exec("COMMIT");
      return result;
    } catch (error) {
      this.rollBack();
      throw error;
    }
  }

  /** Reads another database, under the name `attached`, in one transaction. `state` changes when its file does. */
  withAttached<Result>(uri: string, state: string, work: () => Result): Result {
    // A driver may go by the columns that a statement had when it was first prepared.
    if (this.lastAttached !== uri + state) this.statements.clear();
    this.lastAttached = uri + state;
    this.exec(`ATTACH '${uri.replaceAll("'", "''")}' AS attached`);
    try {
      return this.transaction(work, "DEFERRED");
    } finally {
      this.exec("DETACH attached");
    }
  }

  rollBack(): void {
    try {
      this.exec("ROLLBACK");
    } catch {
      // SQLite has already rolled back after some faults, such as a full disk.
    }
  }

  close(): void {
    this.statements.clear();
    this.connection.close();
  }
}
