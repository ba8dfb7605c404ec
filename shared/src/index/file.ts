/**
 * The index is a cache in one SQLite file.
 *
 * The conversation is in the FTS5 table `chat`, and its text in `texts`. Thinking and tool text, which is ten times larger,
 * is in the FTS5 table `tools`. That text stays in the transcript, and is in `texts` (compressed) only where the reader
 * gave no locator. Both tables hold the tokens that words.ts defines, without positions. Row ids are explained in rows.ts.
 *
 * A session's rows and its cursor change in one transaction, so an indexer that is killed loses nothing but time.
 */
import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import type { Message } from "../api";
import { isBusy, isDamage } from "../base/sqlite-errors";
import { DamagedValueError, parseStored } from "./stored";
import type { Environment } from "../base/environment";
import { LeftoffError } from "../base/errors";
import { DAY_MS } from "../base/period";
import { createPrivately } from "../base/private-file";
import { Database, failedFileOf } from "../base/sqlite";

/** Raise it whenever the schema, the tokens or what a reader produces changes. */
const VERSION = 5;
/** All releases share the kept copies, so they must all lock them with the file that the first one used. */
export const KEEP_LOCK = "index-v1.keep-lock";
export const INDEX_REBUILT =
  "The index was damaged, so Leftoff built it again from your transcripts. Your marks are safe.";
const UNUSED_VERSION_MS = 7 * DAY_MS;

/** In `chat`, a prefix up to this long has its own list of messages. Any other is gathered whole, however little is asked for. */
export const INDEXED_PREFIX_LENGTH = 3;

const TABLES = {
  meta: "(name TEXT PRIMARY KEY, value TEXT)",
  memos: "(path TEXT PRIMARY KEY, stamp TEXT, value TEXT) WITHOUT ROWID",
  sessions:
    "(key INTEGER PRIMARY KEY AUTOINCREMENT, agent, id, home, stamp INTEGER, revision, skippedLines, failure, brief, UNIQUE (agent, id))",
  summaries: "(key INTEGER PRIMARY KEY, summary)",
  sources: "(key INTEGER PRIMARY KEY, transcript, state, cursor)",
  messages:
    "(row INTEGER PRIMARY KEY, id, role, kind, at, origin, subagent, tool, failed, rewound, turn, line, locator, digest, form, callId)",
  texts: "(row INTEGER PRIMARY KEY, text, edits)",
  files: "(row INTEGER, path TEXT, edited, added, removed, PRIMARY KEY (row, path, edited)) WITHOUT ROWID",
  commands: "(row INTEGER, text)",
  // Commits and pull requests. A pull request with a messageId is only named, by that prompt.
  links: "(key INTEGER, target TEXT, number, messageId, created, UNIQUE (key, target))",
  subagents: "(key INTEGER, id TEXT, type, description, PRIMARY KEY (key, id)) WITHOUT ROWID",
  usage: `(key INTEGER, origin INTEGER, model, at, input, output, cacheRead, cacheWrite, cacheWriteLong, fast,
    webSearches, costUsd, subagent, inherited, copied, tier, isTotal, PRIMARY KEY (key, origin)) WITHOUT ROWID`,
};
const TOKENS = `tokens, content='', contentless_delete=1, detail=none, tokenize="ascii tokenchars '_-./#'"`;
const VIRTUAL_TABLES = {
  chat: `fts5(${TOKENS}, prefix='2 3')`,
  tools: `fts5(${TOKENS})`,
  chatWords: "fts5vocab(chat, row)",
  toolsWords: "fts5vocab(tools, row)",
};

export const TEXT_TABLES = ["chat", "tools"] as const;
export type TextTable = (typeof TEXT_TABLES)[number];

/** Prompts, answers, and what else is written for the user to read: plans, questions and summaries. */
export function isChat({ kind, form }: Pick<Message, "kind" | "form">): boolean {
  return kind === "text" || kind === "command" || form !== undefined;
}

export function tableOf(message: Pick<Message, "kind" | "form">): TextTable {
  return isChat(message) ? "chat" : "tools";
}

export function indexPath({ dataFolder }: Environment, extension = "db"): string {
  return path.join(dataFolder, `index-v${VERSION}.${extension}`);
}

export function isIndexDamage(error: unknown, environment: Environment): boolean {
  return error instanceof DamagedValueError || (isDamage(error) && failedFileOf(error) === indexPath(environment));
}

export function readMeta<Value>(index: Database, name: string): Value | undefined {
  const value = index.value<string>("SELECT value FROM meta WHERE name = ?", name);
  return value === undefined ? undefined : parseStored<Value>(value);
}

export function writeMeta(index: Database, name: string, value: unknown): void {
  index.run("INSERT OR REPLACE INTO meta VALUES (?, ?)", name, JSON.stringify(value));
}

/** Empties the index in place, so that other processes can keep it open. Run it in a transaction. */
export function resetIndex(index: Database): void {
  for (const name of Object.keys({ ...TABLES, ...VIRTUAL_TABLES }).reverse())
    index.exec(`DROP TABLE IF EXISTS ${name}`);
  for (const [name, columns] of Object.entries(TABLES)) index.exec(`CREATE TABLE ${name} ${columns}`);
  for (const [name, module] of Object.entries(VIRTUAL_TABLES))
    index.exec(`CREATE VIRTUAL TABLE ${name} USING ${module}`);
  // FTS5 can skip within a word's rows only where they fill several pages, so small pages make look-ups quicker.
  index.exec(`
    CREATE INDEX messagesByOrigin ON messages (origin) WHERE origin IS NOT NULL;
    CREATE INDEX faultySessions ON sessions (key) WHERE skippedLines > 0 OR failure IS NOT NULL;
    CREATE INDEX filesByPath ON files (path);
    CREATE INDEX commandsByRow ON commands (row);
    INSERT INTO chat (chat, rank) VALUES ('hashsize', 4000000), ('automerge', 8), ('pgsz', 1000);
    INSERT INTO tools (tools, rank) VALUES ('hashsize', 4000000), ('automerge', 16), ('pgsz', 1000);
    PRAGMA user_version = 1`);
  writeMeta(index, "build", crypto.randomUUID());
}

function isSetUp(index: Database): boolean {
  return index.value("PRAGMA user_version") === 1;
}

async function connect(file: string): Promise<Database> {
  const index = await Database.open(file);
  try {
    if (!isSetUp(index)) {
      index.exec("PRAGMA page_size = 16384; PRAGMA journal_mode = WAL");
      index.transaction(() => isSetUp(index) || resetIndex(index));
    }
    index.exec(
      "PRAGMA synchronous = NORMAL; PRAGMA cache_size = -8000; PRAGMA wal_autocheckpoint = 500; PRAGMA journal_size_limit = 16777216",
    );
    return index;
  } catch (error) {
    index.close();
    throw error;
  }
}

export async function openIndex(environment: Environment): Promise<Database> {
  const file = indexPath(environment);
  createPrivately(file);
  for (let attempt = 1; ; attempt++) {
    try {
      return await connect(file);
    } catch (error) {
      // The switch to WAL fails at once, without waiting, when two processes make it together.
      if (!isBusy(error) || attempt === 20) throw error;
      await sleep(10 * attempt);
    }
  }
}

/** Sharing the index needs a small file beside it. With no room for that, it can still be read as it stands. */
export function openIndexAsItStands(environment: Environment): Promise<Database> {
  return Database.open(`${pathToFileURL(indexPath(environment)).href}?immutable=1`, { readOnly: true });
}

export function removeIndex(environment: Environment): void {
  try {
    for (const extension of ["db-wal", "db-shm", "db"]) fs.rmSync(indexPath(environment, extension), { force: true });
  } catch (cause) {
    // Windows does not remove a file that is open.
    const advice = `Close the other programs that use Leftoff, delete ${indexPath(environment)} and try again.`;
    throw new LeftoffError(`The index is damaged and cannot be replaced. ${advice}`, { cause });
  }
}

/** They hold text that this version cannot take out. A surface that still uses one builds it again. */
export function removeOtherVersions({ dataFolder }: Environment): void {
  for (const name of fs.readdirSync(dataFolder)) {
    if (!name.startsWith("index-") || name.startsWith(`index-v${VERSION}.`) || name.endsWith("lock")) continue;
    try {
      fs.rmSync(path.join(dataFolder, name), { force: true, recursive: true });
    } catch {
      // Windows does not remove a file that is open. The surface that has it open cleans it at its next refresh.
    }
  }
}

/** Notes that this version is in use, and removes those that no surface has opened for a week. */
export function removeUnusedVersions(environment: Environment): void {
  const now = new Date();
  const lock = indexPath(environment, "lock");
  createPrivately(lock);
  fs.utimesSync(lock, now, now);
  const files = fs
    .readdirSync(environment.dataFolder)
    .filter((name) => /^index-v\d+\./.test(name) && name !== KEEP_LOCK);
  const versionOf = (name: string): string | undefined => name.split(".")[0];
  const isRecent = (name: string): boolean =>
    +now - (fs.statSync(path.join(environment.dataFolder, name), { throwIfNoEntry: false })?.mtimeMs ?? 0) <
    UNUSED_VERSION_MS;
  const inUse = new Set(files.filter(isRecent).map(versionOf));
  for (const name of files)
    if (!inUse.has(versionOf(name)))
      fs.rmSync(path.join(environment.dataFolder, name), { force: true, recursive: true });
}
