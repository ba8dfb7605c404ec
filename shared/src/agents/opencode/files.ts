/** Early 1.x kept each session, message and part in a JSON file of its own. */
import fs from "node:fs";
import path from "node:path";
import type { Discovery } from "../agent";
import { inside, listFolder, statFile, walkFolders } from "../folders";
import { type Json, asText, readObject } from "../json";
import type { Listed, Store } from "./store";

function jsonIn(folder: string): string[] {
  return listFolder(folder).files.filter((name) => name.endsWith(".json"));
}

function idOf(name: string): string {
  return name.slice(0, -".json".length);
}

function wholeObject(file: string): Json | undefined {
  const object = readObject(file);
  return Object.keys(object).length > 0 ? object : undefined;
}

/** Sessions that `isTaken` have since been copied into a database. */
export async function listFiles(
  storage: string,
  isTaken: (id: string) => boolean,
  discovery: Discovery,
): Promise<Listed[]> {
  const listed: Listed[] = [];
  for (const project of walkFolders(inside(storage, "session"), 1, discovery)) {
    for (const name of project.files) {
      const id = idOf(name);
      const file = name.endsWith(".json") && !isTaken(id) && statFile(inside(project.path, name), discovery);
      if (!file) continue;
      const messages = statFile(path.join(storage, "message", id), discovery);
      const summary = await discovery.remember(file.path, `${file.stamp}|${messages?.stamp}`, async () =>
        summarize(storage, id, file.path),
      );
      if (!summary) continue;
      // The newest message is written again when it is complete, which its folder does not show.
      const last = summary.lastFile ? statFile(summary.lastFile, discovery) : undefined;
      listed.push({
        id,
        parentId: summary.parentId,
        stamp: `${file.stamp}|${messages?.stamp}|${last?.stamp}`,
        modifiedAtMs: Math.max(file.modifiedAtMs, last?.modifiedAtMs ?? 0),
        sizeBytes: summary.sizeBytes,
        place: { layout: "files", path: storage },
        file: file.path,
      });
    }
  }
  return listed;
}

function summarize(
  storage: string,
  id: string,
  file: string,
): { parentId?: string; lastFile?: string; sizeBytes: number } {
  const folder = path.join(storage, "message", id);
  const names = jsonIn(folder);
  const parts = names.flatMap((name) => partFiles(storage, idOf(name)));
  const last = names.at(-1);
  return {
    parentId: asText(readObject(file).parentID),
    lastFile: last && inside(folder, last),
    sizeBytes: parts.reduce((sum, part) => sum + fs.statSync(part).size, 0),
  };
}

function partFiles(storage: string, messageId: string): string[] {
  const folder = path.join(storage, "part", messageId);
  return jsonIn(folder).map((name) => inside(folder, name));
}

export function fileStore(storage: string): Store {
  const partsOf = (messageId: string): (Json | undefined)[] => partFiles(storage, messageId).map(wholeObject);
  return {
    session: async ({ file = "" }) => readObject(file),
    async *messages(sessionId) {
      const folder = path.join(storage, "message", sessionId);
      // Ids begin with the time, so they sort in order.
      for (const name of jsonIn(folder))
        yield { id: idOf(name), info: wholeObject(inside(folder, name)), parts: partsOf(idOf(name)) };
    },
    parts: async (messageIds) => messageIds.map(partsOf),
  };
}
