/** Makes a copy that contains all that the session's copy held before, and only then removes that one. */
import fs from "node:fs";
import { copyFile, link, rename, rm, writeFile } from "node:fs/promises";
import path from "node:path";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import { openRegularFile } from "../../agents/files";
import type { Environment } from "../../base/environment";
import { groupBy } from "../../base/group-by";
import { makeFolderUnder } from "../../base/private-file";
import { copyKey, foldersOf, keptFolder, madeAtMs, readKeptJson, removeFolders, storedFiles, UNFINISHED } from ".";
import type { KeptCopy, Original } from ".";
import { contentsOf, startsWith, type Contents } from "./contents";

export interface Files {
  /** Relative to the original's home. */
  paths: string[];
  /** The files of copies in other homes that went their own way. */
  diverged?: { home: string; paths: string[] }[];
  /** Names of files that hold no conversation, so that only their present state matters. */
  stateFiles?: string[];
}

export async function storeKept(
  environment: Environment,
  original: Original & Pick<KeptCopy, "marked">,
  files: Files,
): Promise<KeptCopy> {
  const older = foldersOf(environment, original);
  const time = Math.max(Date.now(), ...older.map((name) => madeAtMs(name) + 1));
  const folderName = `${copyKey(original)}-${time}`;
  const draft = new Draft(environment, `${UNFINISHED}${folderName}-${crypto.randomUUID()}`, original, files);
  try {
    await draft.copyOriginal(time);
    for (const name of older.toReversed()) await draft.takeOver(name);
    const storedBytes = storedBytesOf(environment, draft.name);
    const copy: KeptCopy = { ...original, storedBytes, folderName, holdsMore: draft.holdsMore || undefined };
    await writeFile(draft.pathOf("copy.json"), JSON.stringify(copy), { mode: 0o600, flush: true });
    await rename(draft.pathOf(), keptFolder(environment, folderName));
    await removeFolders(environment, older);
    return copy;
  } finally {
    await rm(draft.pathOf(), { recursive: true, force: true });
  }
}

export function storedBytesOf(environment: Environment, folderName: string): number {
  let sum = 0;
  for (const part of ["files", "earlier"] as const)
    for (const file of storedFiles(environment, folderName, part))
      sum += fs.statSync(keptFolder(environment, folderName, part, file)).size;
  return sum;
}

class Draft {
  holdsMore = false;
  /** What has been copied from the agent, by name, since it may move a session to another folder. */
  private byName = new Map<string, string[]>();

  constructor(
    private readonly environment: Environment,
    readonly name: string,
    private readonly original: Original,
    private readonly files: Files,
  ) {}

  pathOf(...names: string[]): string {
    return keptFolder(this.environment, this.name, ...names);
  }

  async copyOriginal(time: number): Promise<void> {
    const { paths, diverged = [] } = this.files;
    const copied = await this.copy(this.original.home, paths, this.pathOf("files"));
    for (const [at, other] of diverged.entries())
      copied.push(...(await this.copy(other.home, other.paths, this.pathOf("earlier", `${time}-${at + 1}`))));
    this.byName = groupBy(copied, (file) => path.basename(file));
  }

  private async copy(home: string, paths: string[], folder: string): Promise<string[]> {
    const copied: string[] = [];
    for (const file of paths) {
      if (path.isAbsolute(file) || file.split(/[\\/]/).includes("..")) throw new Error(`${file} is outside its home`);
      const [source, target] = [path.join(home, file), path.join(folder, `${file}.gz`)];
      // A pipe or a device under a side file's name is no part of the session.
      if (!fs.statSync(source).isFile()) continue;
      makeFolderUnder(this.environment.dataFolder, path.dirname(target));
      await pipeline(
        fs.createReadStream(source, { fd: openRegularFile(source) }),
        createGzip({ level: 4 }),
        fs.createWriteStream(target, { mode: 0o600, flush: true }),
      );
      copied.push(target);
    }
    return copied;
  }

  /** Adds each file of an older copy that the original no longer starts with. */
  async takeOver(older: string): Promise<void> {
    const { environment } = this;
    const record = readKeptJson<KeptCopy>(environment, older, "copy.json");
    const isOfThisOriginal = record?.stamp === this.original.stamp && !record.holdsMore;

    for (const file of storedFiles(environment, older, "files")) {
      if (this.files.stateFiles?.includes(path.basename(file, ".gz"))) continue;
      const [source, fresh] = [keptFolder(environment, older, "files", file), this.pathOf("files", file)];
      const contents = await contentsOf(source);
      if (contents ? await this.isInOriginal(file, contents) : isOfThisOriginal && fs.existsSync(fresh)) continue;
      // What was removed or only cut short is still the best there is. What was rewritten steps aside.
      const leads = contents && (!fs.existsSync(fresh) || (await startsWith(source, await contentsOf(fresh))));
      await this.add(source, leads ? fresh : this.pathOf("earlier", String(madeAtMs(older)), file));
    }
    for (const file of storedFiles(environment, older, "earlier")) {
      const source = keptFolder(environment, older, "earlier", file);
      if (!(await this.isInOriginal(file, await contentsOf(source))))
        await this.add(source, this.pathOf("earlier", file));
    }
  }

  private async isInOriginal(stored: string, contents: Contents | undefined): Promise<boolean> {
    for (const file of this.byName.get(path.basename(stored)) ?? []) if (await startsWith(file, contents)) return true;
    return false;
  }

  private async add(source: string, target: string): Promise<void> {
    this.holdsMore = true;
    makeFolderUnder(this.environment.dataFolder, path.dirname(target));
    await rm(target, { force: true });
    // Not every file system has hard links.
    await link(source, target).catch(() => copyFile(source, target));
  }
}
