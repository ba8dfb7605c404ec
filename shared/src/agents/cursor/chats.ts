/** Lists the editor's chats. Its database also holds the sign-in, so every statement names the keys that it wants. */
import path from "node:path";
import type { Database } from "../../base/sqlite";
import type { Discovery, HistoryDatabase, Transcript } from "../agent";
import { digest } from "../digest";
import { pathOfUri, workspaceFolderOf } from "../editor-folders";
import type { Facts } from "../entries";
import { inside, listOrSkip } from "../folders";
import { type Json, asObject, asObjects, asText, asTime, parseObject } from "../json";
import { query, statDatabase, tablesOf } from "../sqlite";

const CHAT_KEY = "composerData:";
const WORKSPACE_KEY = "composer.composerData";
const PAGE_CHATS = 20;
const HEADER_COLUMNS = ["composerId", "lastUpdatedAt", "isArchived", "isSubagent"];

export const EDITOR_DATABASES: HistoryDatabase[] = [
  {
    paths: ["globalStorage/state.vscdb"],
    tables: {
      cursorDiskKV: { lookups: ["key"], where: `key GLOB 'bubbleId:*' OR key GLOB '${CHAT_KEY}*'` },
      composerHeaders: { columns: HEADER_COLUMNS },
    },
  },
  { paths: ["workspaceStorage/*/state.vscdb"], tables: { ItemTable: { where: `key = '${WORKSPACE_KEY}'` } } },
];

/** A draft has no size. */
type Chat = [id: string, stamp: string, modifiedAtMs: number, sizeBytes: number, facts: Facts];

interface Listing {
  chats: Chat[];
  listedAtMs: number;
}

/** Undefined when the key is missing, or its value is damaged. */
export function valueAt(database: Database, key: string, table = "cursorDiskKV"): Json | undefined {
  const text = database.value<string | null>(`SELECT CAST(value AS TEXT) FROM ${table} WHERE key = ?`, key);
  return text ? parseObject(text) : undefined;
}

export const chatAt = (database: Database, id: string): Json | undefined => valueAt(database, CHAT_KEY + id);

const bubblesOf = (id: string): string => `key > 'bubbleId:' || ${id} || ':' AND key < 'bubbleId:' || ${id} || ';'`;

/**
 * Tells which chats changed without reading any. Writing a key gives it a new row id, and those are in the index of
 * keys. An update in place would not, so the lengths of the chat's own row and of its newest bubble count too.
 */
const STATES = `
  SELECT id, own || ':' || (
    SELECT count || ':' || sum || ':' || ifnull((SELECT octet_length(value) FROM cursorDiskKV WHERE rowid = newest), 0)
    FROM (SELECT count(*) AS count, total(rowid) AS sum, max(rowid) AS newest FROM cursorDiskKV WHERE ${bubblesOf("id")})
  ) AS state
  FROM (
    SELECT substr(key, ${CHAT_KEY.length + 1}) AS id, rowid || ':' || octet_length(value) AS own
    FROM cursorDiskKV WHERE key > 'composerData:' AND key < 'composerData;' AND octet_length(value) > 0
  )`;

function statesIn(database: Database): { id: string; stamp: string; header: Json }[] {
  const tables = tablesOf(database);
  if (!tables.includes("cursorDiskKV"))
    throw new Error("It has no table of chats. A version of Cursor that Leftoff does not know may have written it");
  const columns = tables.includes("composerHeaders")
    ? database
        .column<string>("SELECT name FROM pragma_table_info('composerHeaders')")
        .filter((name) => HEADER_COLUMNS.includes(name))
    : [];
  const rows = columns.length > 0 ? database.all<Json>(`SELECT ${columns.join()} FROM composerHeaders`) : [];
  const headers = new Map(rows.map((row) => [row.composerId, row]));
  return database.all<{ id: string; state: string }>(STATES).map(({ id, state }) => {
    const header = asObject(headers.get(id));
    return { id, header, stamp: digest(state + JSON.stringify(header)) };
  });
}

function describe(database: Database, { id, stamp, header }: ReturnType<typeof statesIn>[number], before?: Chat): Chat {
  const chat = chatAt(database, id);
  const sizeSql = `SELECT total(octet_length(value)) FROM cursorDiskKV WHERE ${bubblesOf("?1")}`;
  const inline = asObjects(chat?.conversation);
  const sizeBytes = database.value<number>(sizeSql, id) || (inline.length && JSON.stringify(inline).length);
  const facts: Facts = {
    cwd: pathOfUri(asObject(chat?.workspaceIdentifier).uri) ?? before?.[4].cwd,
    archived: Boolean(header.isArchived) || undefined,
    scripted: Boolean(header.isSubagent) || undefined,
  };
  const at = asTime(chat?.lastUpdatedAt) ?? asTime(header.lastUpdatedAt) ?? asTime(chat?.createdAt) ?? 0;
  // One that was listed and is now unreadable stays, so that reading it reports the fault.
  const isUnreadable = chat ? !chat.fullConversationHeadersOnly && !chat.conversation : true;
  return [id, stamp, at, sizeBytes || (isUnreadable && before?.[3]) || 0, JSON.parse(JSON.stringify(facts)) as Facts];
}

/** Before 3.12 a chat does not name its folder, but that folder's own database names the chat. */
async function addFolders(user: string, chats: Chat[], sinceMs: number, discovery: Discovery): Promise<void> {
  const wanted = new Map(chats.map(([id, , , , facts]) => [id, facts]));
  const root = inside(user, "workspaceStorage");
  const files = listOrSkip(root, discovery)
    .folders.flatMap((name) => statDatabase(path.join(root, name, "state.vscdb"), discovery) ?? [])
    .filter(({ modifiedAtMs }) => modifiedAtMs >= sinceMs)
    .sort((a, b) => b.modifiedAtMs - a.modifiedAtMs);
  for (const file of files) {
    if (wanted.size === 0) return;
    const cwd = workspaceFolderOf(path.dirname(file.path));
    if (!cwd) continue;
    const read = (database: Database): Json | undefined => valueAt(database, WORKSPACE_KEY, "ItemTable");
    // It holds no message, so one that cannot be read costs only a folder's name.
    const { allComposers, selectedComposerIds } = asObject(await query(file.path, read).catch(() => undefined));
    const ids = [...asObjects(allComposers).map(({ composerId }) => composerId), selectedComposerIds].flat();
    for (const id of ids.flatMap((each) => asText(each) ?? [])) {
      Object.assign(wanted.get(id) ?? {}, { cwd });
      wanted.delete(id);
    }
  }
}

async function list(user: string, file: string, before: Listing | undefined, discovery: Discovery): Promise<Listing> {
  const listedAtMs = Date.now();
  const known = new Map(before?.chats.map((chat) => [chat[0], chat]));
  const states = await query(file, statesIn);
  const changed = states.filter(({ id, stamp }) => known.get(id)?.[1] !== stamp);
  const described = new Map<string, Chat>();
  for (let start = 0; start < changed.length; start += PAGE_CHATS) {
    const page = changed.slice(start, start + PAGE_CHATS);
    const chats = await query(file, (database) => page.map((state) => describe(database, state, known.get(state.id))));
    for (const chat of chats) described.set(chat[0], chat);
  }
  const chats = states.flatMap(({ id }) => [described.get(id) ?? known.get(id)].filter((chat) => chat !== undefined));
  const homeless = chats.filter(([, , , sizeBytes, { cwd }]) => sizeBytes > 0 && !cwd);
  const wereAllSought = before && homeless.every(([id]) => known.get(id)?.[3]);
  if (homeless.length > 0) await addFolders(user, homeless, wereAllSought ? before.listedAtMs : 0, discovery);
  return { chats, listedAtMs };
}

export async function discoverChats(home: string, discovery: Discovery): Promise<Transcript<"editor">[]> {
  const file = statDatabase(path.join(home, "globalStorage", "state.vscdb"), discovery);
  if (!file) return [];
  let last: Listing | undefined;
  const read = (before?: Listing): Promise<Listing> => list(home, file.path, (last = before), discovery);
  // While it is locked or damaged the last listing stands, or else the poorer transcripts would take the chats' places.
  const { chats = [] } = (await discovery.remember(file.path, file.stamp, read)) ?? last ?? {};
  return chats.flatMap(([id, stamp, modifiedAtMs, sizeBytes, facts]) =>
    sizeBytes > 0 ? { id, home, path: file.path, stamp, modifiedAtMs, sizeBytes, facts, detail: "editor" } : [],
  );
}
