/** The command line keeps each chat in `chats/<hash of its folder>/<id>/store.db`, as blobs named by their hashes. */
import path from "node:path";
import type { Database } from "../../base/sqlite";
import type { Discovery, HistoryDatabase, Transcript } from "../agent";
import type { Entry } from "../entries";
import { inside, listFolder, listOrSkip, statFile } from "../folders";
import { footprintOf } from "../footprint";
import { type Json, asObject, asText, asTime, parseObject, readObject } from "../json";
import type { Thread } from "../replay";
import { query, statDatabase, tablesOf } from "../sqlite";
import { MessageReader } from "./messages";

const PAGE_BLOBS = 40;
const UNNAMED = "New Agent";

export const STORE_DATABASE: HistoryDatabase = {
  paths: ["chats/*/*/store.db"],
  tables: { blobs: { lookups: ["id"], isBinary: true }, meta: { where: "key = '0'" } },
};

export function discoverStores(home: string, discovery: Discovery): Transcript<"store">[] {
  const root = inside(home, "chats");
  return listFolder(root).folders.flatMap((hash) =>
    listOrSkip(inside(root, hash), discovery).folders.flatMap((id) => {
      const folder = inside(inside(root, hash), id);
      const store = statDatabase(inside(folder, "store.db"), discovery);
      if (!store) return [];
      return { ...footprintOf(store, [statFile(inside(folder, "meta.json"), discovery)]), id, home, detail: "store" };
    }),
  );
}

/** The values of a protobuf message's field 1, in hex. */
function firstFields(bytes: Uint8Array): string[] {
  const found: string[] = [];
  let at = 0;
  const varint = (): number => {
    let value = 0;
    for (let scale = 1, byte = 128; byte >= 128; scale *= 128) value += ((byte = bytes[at++] ?? 0) % 128) * scale;
    return value;
  };
  while (at < bytes.length) {
    const tag = varint();
    const wireType = tag % 8;
    if (wireType === 0) varint();
    const length = wireType === 2 ? varint() : [0, 8, 0, NaN, NaN, 4][wireType];
    if (tag === 0x0a && length === 32) found.push(Buffer.from(bytes.subarray(at, at + length)).toString("hex"));
    at += length ?? NaN;
  }
  return found;
}

/** `current` is the conversation. `others` holds what was abandoned or summarised, among blobs that are no messages. */
function outlineOf(database: Database): { meta: Json; current: string[]; others: string[] } {
  if (!["meta", "blobs"].every((table) => tablesOf(database).includes(table)))
    throw new Error("It has no table of messages. A newer Cursor may have written it");
  const text = database.value<string | null>("SELECT CAST(value AS TEXT) FROM meta WHERE key = '0'") ?? "";
  const meta = asObject(parseObject(text) ?? parseObject(Buffer.from(text, "hex").toString()));
  const rootSql = "SELECT CAST(data AS BLOB) FROM blobs WHERE id = ?";
  const current = firstFields(database.value(rootSql, asText(meta.latestRootBlobId) ?? "") ?? new Uint8Array());
  const listed = new Set(current);
  const others = database.column<string>("SELECT id FROM blobs ORDER BY rowid").filter((id) => !listed.has(id));
  return { meta, current, others };
}

async function* readBlobs(file: string, ids: string[], isListed: boolean, rewound?: true): AsyncGenerator<Entry[]> {
  const reader = new MessageReader({ rewound });
  // A message that is repeated word for word is one blob.
  const counts = new Map<string, number>();
  for (let start = 0; start < ids.length; start += PAGE_BLOBS) {
    const page = ids.slice(start, start + PAGE_BLOBS);
    const sql = "SELECT CAST(data AS TEXT) FROM blobs WHERE id = ?";
    const texts = await query(file, (database) => page.map((id) => database.value<string | null>(sql, id)));
    page.forEach((id, at) => {
      const record = parseObject(texts[at] ?? "");
      const count = (counts.get(id) ?? 0) + 1;
      counts.set(id, count);
      if (isListed || record?.role) reader.read(`${String(id).slice(0, 16)}-${count}`, record);
    });
    yield reader.buffer.take();
  }
}

export async function storeThreads({ path: file, modifiedAtMs }: Transcript): Promise<Thread[]> {
  const { meta, current, others } = await query(file, outlineOf);
  const beside = readObject(path.join(path.dirname(file), "meta.json"));
  const title = asText(beside.title) ?? asText(meta.name);
  const facts = {
    title: title === UNNAMED ? undefined : title,
    cwd: asText(beside.cwd) ?? asText(meta.workspacePath),
    createdAt: asTime(beside.createdAtMs),
    lastActiveAt: asTime(beside.updatedAtMs) ?? modifiedAtMs,
    startedIn: "terminal" as const,
  };
  // Without a list, the order of writing is all there is.
  async function* readOthers(): AsyncGenerator<Entry[]> {
    yield [{ type: "facts", facts }];
    yield* readBlobs(file, others, false, current.length > 0 || undefined);
  }
  return [
    { key: "others", read: readOthers },
    { key: "", read: () => readBlobs(file, current, true) },
  ];
}
