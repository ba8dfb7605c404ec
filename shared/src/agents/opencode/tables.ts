/** The database also holds credentials. These are the only tables that are ever named. */
import { groupBy } from "../../base/group-by";
import type { Database } from "../../base/sqlite";
import type { Discovery } from "../agent";
import { digest } from "../digest";
import { type Json, asText, asTime, parseObject } from "../json";
import { query, statDatabase, tablesOf } from "../sqlite";
import type { Listed, Place, Store, StoredMessage } from "./store";
import { fromV2 } from "./v2";

const LAYOUTS = {
  v1: { sessions: "session", messages: "message", order: "time_created, id", contents: "part" },
  v2: { sessions: "session_v2", messages: "session_message", order: "seq", contents: "session_message" },
};
export const HISTORY_TABLES = {
  part: { lookups: ["message_id", "session_id"] },
  message: { lookups: ["id", "session_id"] },
  session_part: { lookups: ["message_id"] },
  session_message: { lookups: ["id", "session_id"] },
  session: { lookups: ["id"] },
  session_v2: { lookups: ["id"] },
  event_sequence: { lookups: ["aggregate_id"] },
};
const PAGE_MESSAGES = 40;

type Layout = keyof typeof LAYOUTS;
type Row = [id: string, parentId: string | null, layout: Layout, updatedAt: number, stamp: string];

export async function listDatabase(path: string, discovery: Discovery): Promise<Listed[]> {
  const stamp = statDatabase(path, discovery)?.stamp ?? "";
  const rows = (await discovery.remember(path, stamp, () => query(path, sessionRows))) ?? [];
  // Measuring visits every message, so it is remembered in groups, of which a change costs only one.
  const groups = groupBy(rows, ([id]) => id.slice(-1));
  const listed: Listed[] = [];
  for (const [key, group] of groups) {
    const sizes = await discovery.remember(`${path}#${key}`, digest(group.join()), () =>
      query(path, (database) => group.map((row) => sizeOf(database, row))),
    );
    group.forEach(([id, parentId, layout, modifiedAtMs, stamp], index) => {
      listed.push({
        id,
        parentId: parentId ?? undefined,
        stamp: layout + stamp,
        modifiedAtMs,
        sizeBytes: sizes?.[index] ?? 0,
        place: { layout, path },
      });
    });
  }
  return listed;
}

function sessionRows(database: Database): Row[] {
  const tables = tablesOf(database);
  const rows = new Map<string, Row>();
  // 2.x copies the sessions of 1.x under their ids. An original counts only if 1.x has since added to it.
  const wentOn = (id: string): boolean =>
    database.value(
      `SELECT 1 FROM message WHERE session_id = ?1 AND data LIKE '%"role":"user"%' AND id NOT IN (SELECT id FROM session_message WHERE session_id = ?1)
         AND time_created > (SELECT max(time_created) FROM message JOIN (SELECT id FROM session_message WHERE session_id = ?1) USING (id))`,
      id,
    ) === 1;
  for (const layout of ["v2", "v1"] as const) {
    const { sessions, messages } = LAYOUTS[layout];
    if (!tables.includes(sessions)) continue;
    const sequence = tables.includes("event_sequence")
      ? "(SELECT seq FROM event_sequence WHERE aggregate_id = s.id)"
      : "NULL";
    const changes = `coalesce(${sequence}, (SELECT count(*) || '.' || max(time_updated) FROM ${messages} WHERE session_id = s.id))`;
    const lastMessageAt = `(SELECT max(time_created) FROM ${messages} WHERE session_id = s.id)`;
    const found = database.all<Json>(
      `SELECT id, parent_id, max(time_updated, coalesce(${lastMessageAt}, 0)) AS updated,
        json_array(time_updated, time_archived, title, directory, length(revert), ${changes}) AS state FROM ${sessions} s`,
    );
    for (const row of found) {
      const id = asText(row.id);
      if (id && (!rows.has(`v2 ${id}`) || wentOn(id)))
        rows.set(`${layout} ${id}`, [
          id,
          asText(row.parent_id) ?? null,
          layout,
          asTime(row.updated) ?? 0,
          digest(`${row.updated}${row.state}`),
        ]);
    }
  }
  return [...rows.values()];
}

function sizeOf(database: Database, [id, , layout]: Row): number {
  return (
    database.value(`SELECT total(octet_length(data)) FROM ${LAYOUTS[layout].contents} WHERE session_id = ?`, id) ?? 0
  );
}

function parsed(data: unknown): Json | undefined {
  return typeof data === "string" ? parseObject(data) : undefined;
}

function messageOf(database: Database, layout: Layout, id: string): StoredMessage | undefined {
  if (layout === "v2") {
    const row = database.get<Json>("SELECT type, data FROM session_message WHERE id = ?", id);
    return row && fromV2(id, row.type, parsed(row.data));
  }
  const data = database.value("SELECT data FROM message WHERE id = ?", id);
  if (data === undefined) return undefined;
  return {
    id,
    info: parsed(data),
    parts: database.column("SELECT data FROM part WHERE message_id = ? ORDER BY id", id).map(parsed),
  };
}

export function tableStore(path: Place["path"], layout: Layout): Store {
  const { sessions, messages, order } = LAYOUTS[layout];
  const load = (ids: string[]): Promise<(StoredMessage | undefined)[]> =>
    query(path, (database) => ids.map((id) => messageOf(database, layout, id)));
  return {
    async session({ id }) {
      const row =
        (await query(path, (database) => database.get<Json>(`SELECT * FROM ${sessions} WHERE id = ?`, id))) ?? {};
      const { slug, title, directory, version, agent } = row;
      const time = {
        created: row.time_created,
        updated: row.time_updated,
        archived: row.time_archived,
        busy: row.time_busy,
        idle: row.time_idle,
      };
      return {
        id,
        slug,
        title,
        directory,
        version,
        agent,
        time,
        projectID: row.project_id,
        forkedFrom: row.fork_session_id,
        revert: parsed(row.revert),
      };
    },
    // A transaction lasts for one page, so that opencode never waits for the indexer.
    async *messages(sessionId) {
      const ids = await query(path, (database) =>
        database.column<string>(`SELECT id FROM ${messages} WHERE session_id = ? ORDER BY ${order}`, sessionId),
      );
      for (let start = 0; start < ids.length; start += PAGE_MESSAGES) {
        for (const message of await load(ids.slice(start, start + PAGE_MESSAGES))) if (message) yield message;
      }
    },
    parts: async (ids) => (await load(ids)).map((message) => message?.parts ?? []),
  };
}

/** Whether 2.x has taken this database over. */
export function isMigrated(path: string): Promise<boolean> {
  return query(path, (database) => tablesOf(database).includes(LAYOUTS.v2.sessions));
}

/** 2.2.5 has a `session_part` table that it leaves empty. A later version may move the text there. */
export function hasUnknownParts(path: string, sessionId: string): Promise<boolean> {
  const sql =
    "SELECT 1 FROM session_message m JOIN session_part p ON p.message_id = m.id WHERE m.session_id = ? LIMIT 1";
  return query(path, (database) => tablesOf(database).includes("session_part") && database.value(sql, sessionId) === 1);
}
