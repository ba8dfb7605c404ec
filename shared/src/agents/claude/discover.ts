import path from "node:path";
import { crc32 } from "node:zlib";
import type { Discovery, Transcript } from "../agent";
import { rankCopies } from "../copies";
import { type FileFacts, type Listing, inside, listOrSkip, statFile, walkFolders } from "../folders";
import { asText, asTime } from "../json";
import { firstRecord, openLines, parseLine } from "../lines";
import { ARCHIVE_FILE, TITLE_FILE } from "./session-facts";
import { isWarmup } from "./subagents";
import { summariesAmong } from "./summaries";

export interface Detail {
  /** The folder named after the session, if it has one. */
  folder?: string;
  subagents?: string[];
  /** Other files with the same id, which hold something that this one lacks. */
  copies?: string[];
  summary?: string;
}

interface Parts {
  copies: FileFacts[];
  subagents: FileFacts[];
  sidecars: FileFacts[];
  folder?: string;
  summary?: string;
}

const SUBAGENT_FILE = /^agent-.+\.jsonl$/;
/** Claude Code's own requests, which some versions of 2.1 log as if they were subagents. */
const SIDE_REQUEST_FILE = /^agent-a(?:prompt_suggestion|compact)-/;
/** Workflows, and subagents that start their own, have folders inside the session's. */
const SUBAGENT_DEPTH = 8;
/** What follows the id is a sync tool's mark on a conflicting copy. */
const LEADING_UUID = /^[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}(?=[ .])/;

export async function discover(home: string, discovery: Discovery): Promise<Transcript<Detail>[]> {
  const sessions = new Map<string, Parts>();
  const partsOf = (id: string): Parts => {
    let parts = sessions.get(id);
    if (!parts) sessions.set(id, (parts = { copies: [], subagents: [], sidecars: [] }));
    return parts;
  };
  for (const project of walkFolders(path.join(home, "projects"), 1, discovery).slice(1)) {
    await addFiles(project, partsOf, discovery);
    for (const name of project.folders) {
      if (name !== "memory") addFolder(inside(project.path, name), partsOf(name), discovery);
    }
  }
  const transcripts: Transcript<Detail>[] = [];
  for (const [id, parts] of sessions) {
    const hasCopies = parts.copies.length > 1;
    if (hasCopies) parts.copies = await rankCopies(parts.copies, discovery, lastRecordAt);
    const main = parts.copies.shift();
    if (!main) continue;
    if (hasCopies) parts.folder = path.join(path.dirname(main.path), id);
    transcripts.push(transcriptOf(id, home, main, parts));
  }
  return transcripts;
}

/** A file's own time is no guide, since copying sets it. */
async function lastRecordAt({ path: file }: FileFacts): Promise<number> {
  let latest = 0;
  for (const line of await openLines(file)) latest = Math.max(latest, asTime(parseLine(line)?.timestamp) ?? 0);
  return latest;
}

async function addFiles(
  project: Listing & { path: string },
  partsOf: (id: string) => Parts,
  discovery: Discovery,
): Promise<void> {
  const files: FileFacts[] = [];
  const ids: string[] = [];
  for (const name of project.files) {
    const file = name.endsWith(".jsonl") ? statFile(inside(project.path, name), discovery) : undefined;
    if (!file?.sizeBytes) continue;
    if (SUBAGENT_FILE.test(name)) {
      const parentId = await discovery.remember(file.path, file.stamp, () => parentOf(file.path));
      if (parentId) partsOf(parentId).subagents.push(file);
    } else {
      const id = LEADING_UUID.exec(name)?.[0] ?? name.slice(0, -".jsonl".length);
      partsOf(id).copies.push(file);
      files.push(file);
      ids.push(id);
    }
  }
  if (files.length < 2) return;
  const summaries = await discovery.remember(project.path, String(crc32(ids.join())), () => summariesAmong(files));
  for (const [index, summary] of Object.entries(summaries ?? {}))
    partsOf(ids[Number(index)] as string).summary = summary;
}

/** In 2.0, a subagent's file lies beside the session that it names. */
async function parentOf(file: string): Promise<string | null> {
  const record = await firstRecord(file);
  return (record && !isWarmup(record) && asText(record.sessionId)) || null;
}

function addFolder(folder: string, parts: Parts, discovery: Discovery): void {
  const { files, folders } = listOrSkip(folder, discovery);
  const stat = (parent: string, name: string): FileFacts | never[] => statFile(inside(parent, name), discovery) ?? [];
  parts.folder ??= folder;
  parts.sidecars.push(
    ...files.flatMap((name) => (name === TITLE_FILE || name === ARCHIVE_FILE ? stat(folder, name) : [])),
  );
  if (!folders.includes("subagents")) return;
  try {
    for (const { path: parent, files: names } of walkFolders(inside(folder, "subagents"), SUBAGENT_DEPTH, discovery)) {
      const subagents = names.filter((name) => SUBAGENT_FILE.test(name) && !SIDE_REQUEST_FILE.test(name));
      parts.subagents.push(...subagents.flatMap((name) => stat(parent, name)));
    }
  } catch (error) {
    discovery.skip(inside(folder, "subagents"), error);
  }
}

function transcriptOf(id: string, home: string, main: FileFacts, parts: Parts): Transcript<Detail> {
  const { copies } = parts;
  const detail: Detail = { folder: parts.folder, summary: parts.summary };
  let { stamp, modifiedAtMs, sizeBytes } = main;
  if (copies.length > 0) detail.copies = copies.map((copy) => copy.path);
  if (parts.subagents.length > 0) {
    const largestLast = parts.subagents.sort((a, b) => a.sizeBytes - b.sizeBytes);
    const byName = new Map(largestLast.map((file) => [path.basename(file.path), file]));
    detail.subagents = [...byName.values()].map((file) => file.path).sort();
    for (const file of byName.values()) {
      sizeBytes += file.sizeBytes;
      modifiedAtMs = Math.max(modifiedAtMs, file.modifiedAtMs);
    }
  }
  for (const file of copies.concat(parts.subagents, parts.sidecars)) stamp += ` ${file.stamp}`;
  return { id, home, path: main.path, stamp: stamp + (parts.summary ?? ""), modifiedAtMs, sizeBytes, detail };
}
