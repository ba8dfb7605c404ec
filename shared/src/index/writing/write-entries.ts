import path from "node:path";
import type { UsageEntry } from "../../agents/entries";
import { normalFolder } from "../../base/folders";
import { hashOf } from "../../base/hash";
import type { Database, SqlValue } from "../../base/sqlite";
import { truncate } from "../../base/text";
import { isChat, tableOf } from "../file";
import type { SourceState } from "../records";
import { allRows, firstRow, mainRows, positionFrom, POSITIONS, subagentRows, type RowRange } from "../rows";
import { wordsOf, type PreparedEntry, type PreparedMessage } from "./prepare";
import type { TextIndexer } from "./text-indexer";
import { namedPullRequests } from "./named-pull-requests";

const MAX_COMMAND_LENGTH = 4000;
const MAX_UNKNOWN_TYPES = 50;

/** Files and commands are taken from the agent's machine, whose separator may not be ours. */
function absolute(file: string, folder: string | undefined): string {
  const paths = /^([a-z]:|\\\\)/i.test(folder ?? file) ? path.win32 : path.posix;
  return normalFolder(folder && !paths.isAbsolute(file) ? paths.join(folder, file) : paths.normalize(file));
}

function countRecord(counts: Record<string, number>, fullName: string): void {
  const name = truncate(fullName, 60);
  if (Object.hasOwn(counts, name)) counts[name]!++;
  else if (Object.keys(counts).length < MAX_UNKNOWN_TYPES) counts[name] = 1;
}

/** Writes one batch of one session. */
export class BatchWriter {
  private readonly rowsById = new Map<string, number>();
  private readonly messages: SqlValue[] = [];
  private readonly texts: SqlValue[] = [];
  private readonly commands: SqlValue[] = [];
  /** What later entries say of messages. It waits until those are in. */
  private readonly flags: [column: "failed" | "rewound", ...rows: RowRange][] = [];

  constructor(
    private readonly index: Database,
    private readonly words: TextIndexer,
    private readonly agent: string,
    private readonly key: number,
    private readonly state: SourceState,
    private readonly knownFolder: string | undefined,
  ) {}

  write(entries: PreparedEntry[]): void {
    const { index } = this;
    for (const entry of entries) this.writeEntry(entry);
    // Without OR FAIL each would take a savepoint, at which FTS5 writes a segment.
    index.insertAll("INSERT OR FAIL INTO messages", 16, this.messages);
    index.insertAll("INSERT OR FAIL INTO texts", 3, this.texts);
    index.insertAll("INSERT OR FAIL INTO commands", 2, this.commands);
    for (const [column, ...rows] of this.flags)
      index.write(`UPDATE messages SET ${column} = 1 WHERE row BETWEEN ? AND ?`, ...rows);
  }

  private writeEntry(entry: PreparedEntry): unknown {
    const { index, key, state } = this;
    switch (entry.type) {
      case "message":
        return this.writeMessage(entry);
      case "usage":
        return this.writeUsage(entry);
      case "facts":
        return Object.assign(
          state.facts,
          Object.fromEntries(Object.entries(entry.facts).filter(([, value]) => value !== undefined)),
        );
      case "subagent":
        return index.write(
          `INSERT INTO subagents VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE
           SET type = coalesce(excluded.type, type), description = coalesce(excluded.description, description)`,
          ...[key, entry.id, entry.agentType ?? null, entry.description ?? null],
        );
      case "file":
        return this.atMessage(entry.messageId, (row) =>
          index.write(
            "INSERT INTO files VALUES (?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET added = max(added, excluded.added), removed = max(removed, excluded.removed)",
            ...[
              row,
              absolute(entry.path, this.knownFolder ?? state.facts.cwd),
              +entry.edited,
              entry.linesAdded ?? 0,
              entry.linesRemoved ?? 0,
            ],
          ),
        );
      case "command":
        return this.atMessage(entry.messageId, (row) =>
          this.commands.push(row, truncate(entry.text, MAX_COMMAND_LENGTH)),
        );
      case "failure":
        return this.atMessage(entry.messageId, (row) => this.flags.push(["failed", row, row]));
      case "rewind":
        return this.atMessage(entry.fromMessageId, (row) =>
          this.flags.push(["rewound", row, firstRow(key) + state.mainCount - 1]),
        );
      case "commit":
        return index.write(
          "INSERT OR IGNORE INTO links VALUES (?, ?, NULL, ?, NULL)",
          key,
          entry.sha.toLowerCase(),
          entry.messageId ?? null,
        );
      case "pull-request":
        return index.write(
          "INSERT INTO links VALUES (?, ?, ?, NULL, ?) ON CONFLICT DO UPDATE SET created = coalesce(created, excluded.created), messageId = NULL",
          ...[key, entry.url, entry.number, entry.created ? 1 : null],
        );
      case "compaction":
        return state.compactions++;
      case "skipped-line":
        return state.skippedLines++;
      case "unknown-record":
        countRecord(state.unknownRecords, entry.name);
        return entry.holdsText && countRecord(state.unknownRecordsWithText, entry.name);
    }
  }

  private atMessage(id: string, write: (row: number) => unknown): void {
    const row =
      this.rowsById.get(id) ??
      this.index.value<number>(
        "SELECT row FROM messages WHERE row BETWEEN ? AND ? AND id = ? ORDER BY row DESC LIMIT 1",
        ...allRows(this.key),
        id,
      );
    if (row !== undefined) write(row);
  }

  private writeMessage(message: PreparedMessage): void {
    const { index, key, state } = this;
    const { id, role, kind, at, origin, subagentId, tool, failed, rewound, turn, line, locator } = message;
    const { tokens, digest, copy: text, isCut } = message.words ?? wordsOf(message);
    const counter = subagentId ? "subagentCount" : "mainCount";
    // A subagent's task is written by the agent.
    const position = positionFrom(state[counter], role === "user" && !subagentId && isChat(message));
    if (position >= POSITIONS) return void state.skippedLines++;
    state[counter] = position + 1;
    const row = (subagentId ? subagentRows : mainRows)(key)[0] + position;
    const originKey = origin && !subagentId && kind === "text" ? hashOf(this.agent + origin) : null;
    // prettier-ignore
    this.messages.push(
      row, id, role, kind, at ?? null, originKey, subagentId || null, tool ?? null, failed ? 1 : null, rewound ? 1 : null,
      turn ?? null, line ?? null, locator ?? null, digest, message.form ?? null, message.callId ?? null,
    );
    if (text !== undefined) this.texts.push(row, text, message.edits ? JSON.stringify(message.edits) : null);
    if (typeof text === "string" && role === "user" && !subagentId && isChat(message)) {
      for (const { target, number } of namedPullRequests(text))
        index.write("INSERT OR IGNORE INTO links VALUES (?, ?, ?, ?, NULL)", key, target, number, id);
    }
    if (isCut) state.cutMessages++;
    if (message.inherited && !subagentId) state.declaredInheritedUntil = row;
    this.rowsById.set(id, row);
    this.words.add(row, tableOf(message), tokens);
  }

  private writeUsage(usage: UsageEntry): void {
    // prettier-ignore
    this.index.write(
      "INSERT OR REPLACE INTO usage VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 0, ?, ?)",
      this.key, hashOf(usage.id), usage.model ?? null, usage.at ?? null, usage.input, usage.output, usage.cacheRead,
      usage.cacheWrite, usage.cacheWriteLong ?? 0, usage.fast ? 1 : 0, usage.webSearches ?? 0, usage.costUsd ?? null,
      usage.subagentId ?? null, usage.inherited ? 1 : 0, usage.tier ?? null, usage.isTotal ? 1 : 0,
    );
  }
}
