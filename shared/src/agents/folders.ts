import fs from "node:fs";
import path from "node:path";
import { codeOf } from "../base/errors";
import type { Discovery, Target } from "./agent";

export interface Listing {
  /** Names, sorted. Only regular files: opening a pipe would never return. */
  files: string[];
  folders: string[];
  /** Those of the folders that are links. */
  links?: string[];
}

export interface FileFacts {
  path: string;
  sizeBytes: number;
  modifiedAtMs: number;
  /** Changes with the file's content. */
  stamp: string;
}

/** `path.join` normalises, which shows when it runs for every file before every command. */
export function inside(folder: string, name: string): string {
  return folder + path.sep + name;
}

/** What a folder holds, with links followed. A missing folder is empty; an unreadable one throws. */
export function listFolder(folder: string): Listing {
  const listing: Listing = { files: [], folders: [] };
  for (const entry of entriesOf(folder)) {
    const target = entry.isSymbolicLink() ? linkTarget(inside(folder, entry.name)) : entry;
    if (target?.isFile()) listing.files.push(entry.name);
    else if (target?.isDirectory()) {
      listing.folders.push(entry.name);
      if (target !== entry) (listing.links ??= []).push(entry.name);
    }
  }
  listing.files.sort();
  listing.folders.sort();
  return listing;
}

function entriesOf(folder: string): fs.Dirent[] {
  try {
    return fs.readdirSync(folder, { withFileTypes: true });
  } catch (error) {
    if (codeOf(error) === "ENOENT" || codeOf(error) === "ENOTDIR") return [];
    throw error;
  }
}

function linkTarget(link: string): fs.Stats | undefined {
  try {
    return fs.statSync(link);
  } catch {
    // It dangles, or leads to itself.
    return undefined;
  }
}

/** As `listFolder`, but an unreadable folder is counted and taken as empty. */
export function listOrSkip(folder: string, discovery: Pick<Discovery, "skip">): Listing {
  try {
    return listFolder(folder);
  } catch (error) {
    discovery.skip(folder, error);
    return { files: [], folders: [] };
  }
}

/**
 * `root` and the folders down to `depth` levels below it, each once however many links lead to it.
 * Only an unreadable `root` throws.
 */
export function walkFolders(
  root: string,
  depth: number,
  discovery: Pick<Discovery, "skip">,
): (Listing & { path: string })[] {
  const top = listFolder(root);
  const found = [{ path: root, real: top.folders.length ? realPath(root) : root, level: 0, ...top }];
  const seen = new Set([found[0]?.real]);
  for (const parent of found) {
    for (const name of parent.level < depth ? parent.folders : []) {
      const folder = inside(parent.path, name);
      const real = parent.links?.includes(name) ? realPath(folder) : inside(parent.real, name);
      if (!seen.has(real))
        found.push({ path: folder, real, level: parent.level + 1, ...listOrSkip(folder, discovery) });
      seen.add(real);
    }
  }
  return found;
}

function realPath(folder: string): string {
  try {
    return fs.realpathSync.native(folder);
  } catch {
    return folder;
  }
}

/** Undefined when the file has gone since it was listed, or cannot be reached, which is counted. */
export function statFile(file: string, discovery: Pick<Discovery, "skip" | "wants">): FileFacts | undefined {
  try {
    const stats = fs.statSync(file, { throwIfNoEntry: false });
    if (!stats || discovery.wants?.(file, stats.mtimeMs, stats.size) === false) return undefined;
    const { size, mtimeMs, ino } = stats;
    return { path: file, sizeBytes: size, modifiedAtMs: Math.floor(mtimeMs), stamp: `${size}:${mtimeMs}:${ino}` };
  } catch (error) {
    discovery.skip(file, error);
    return undefined;
  }
}

/** Whether a session is to go on in another folder than the one it records. */
export function hasMoved({ cwd, facts }: Target): boolean {
  // Seen from Windows, a folder inside WSL has its distribution in front.
  const folder = cwd.replace(/^\\\\wsl(?:\$|\.localhost)\\[^\\]+/i, "");
  return facts.cwd !== undefined && path.relative(facts.cwd, folder) !== "";
}
