import fs from "node:fs";
import { pathToFileURL } from "node:url";
import { Database } from "../../base/sqlite";

/** A locked database must not hold up a search. */
const BUSY_TIMEOUT_MS = 250;
const IDLE_MS = 200;
const ATTEMPTS = 3;

function stampOf(file: string): string {
  const { size, mtimeMs, ino } = fs.statSync(file);
  return `${size}:${mtimeMs}:${ino}`;
}

function sizeOf(file: string): number {
  return fs.statSync(file, { throwIfNoEntry: false })?.size ?? 0;
}

/**
 * Runs `work` on one state of the database, and writes nothing beside it.
 *
 * A plain read-only connection would create `-wal` and `-shm` and leave them there. With nothing in a log, the main
 * file is whole and is read as immutable; should opencode write to it meanwhile, the work is done again. With a log,
 * its index is mapped read-only. Only a log that has lost its index makes SQLite create one.
 */
export async function query<Result>(link: string, work: (database: Database) => Result): Promise<Result> {
  const file = fs.realpathSync.native(link);
  for (let attempt = 1; ; attempt++) {
    const before = stampOf(file);
    const isAtRest = sizeOf(`${file}-wal`) + sizeOf(`${file}-journal`) === 0;
    const isSound = (): boolean => !isAtRest || stampOf(file) === before;
    const mode = isAtRest ? "immutable=1" : fs.existsSync(`${file}-shm`) ? "readonly_shm=1" : "mode=ro";
    try {
      const database = await connect(`${uriOf(file)}?${mode}`, before);
      const result = database.transaction(() => work(database), "DEFERRED");
      if (isSound()) return result;
      throw new Error("The database kept changing while it was read");
    } catch (error) {
      disconnect();
      // opencode may also have closed, and removed its log, since the mode was chosen.
      if (attempt === ATTEMPTS || stampOf(file) === before) throw error;
    }
  }
}

/** SQLite allows no host in a URI, so a Windows share's goes into the path. */
function uriOf(file: string): string {
  const { host, pathname } = pathToFileURL(file);
  return `file://${host && `//${host}`}${pathname}`;
}

let shared: { key: string; database: Promise<Database>; timer: NodeJS.Timeout } | undefined;

/**
 * A burst of queries shares one connection. The driver for Node 20 frees a closed one only when it is collected,
 * so one for each query would run out of descriptors.
 */
function connect(uri: string, state: string): Promise<Database> {
  if (shared?.key !== uri + state) {
    disconnect();
    const database = Database.open(uri, { readOnly: true, busyTimeoutMs: BUSY_TIMEOUT_MS });
    shared = { key: uri + state, database, timer: setTimeout(disconnect, IDLE_MS).unref() };
  }
  shared.timer.refresh();
  return shared.database;
}

function disconnect(): void {
  clearTimeout(shared?.timer);
  shared?.database.then((database) => database.close()).catch(() => {});
  shared = undefined;
}

export function tablesOf(database: Database): string[] {
  return database.column("SELECT name FROM sqlite_master WHERE type = 'table'");
}
