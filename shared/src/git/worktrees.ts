import { readdir, realpath } from "node:fs/promises";
import path from "node:path";
import type { Lookup, Worktree } from "../api";
import { readGitFile } from "./location";
import { mapLookup, ready } from "./lookup";
import { keepsRefsInFiles } from "./refs";
import { type Checkout, readGit } from "./run";

export interface WorktreeEntry extends Worktree {
  locked: boolean;
}

function branchIn(head: string | undefined): string | null {
  return /^(?:ref:|branch) refs\/heads\/(.+)$/m.exec(head ?? "")?.[1] ?? null;
}

async function readLinked(gitFolder: string): Promise<WorktreeEntry[]> {
  const [link, head, lock] = await Promise.all(
    ["gitdir", "HEAD", "locked"].map((name) => readGitFile(gitFolder, name)),
  );
  if (!link) return [];
  const folder = path.dirname(path.resolve(gitFolder, link));
  const real = await realpath(folder).catch(() => undefined);
  return [{ path: real ?? folder, branch: branchIn(head), main: false, missing: !real, locked: lock !== undefined }];
}

function parseListing(listing: string, { root, gitFolder }: Checkout): WorktreeEntry[] {
  return listing.split("\n\n").flatMap((entry, index) => {
    const listed = /^worktree (.+)/.exec(entry)?.[1];
    if (!listed || /^bare$/m.test(entry)) return [];
    // For a submodule, git lists its git folder in place of the checkout.
    const folder = path.resolve(listed) === gitFolder ? root : path.resolve(listed);
    const [missing, locked] = [/^prunable/m.test(entry), /^locked/m.test(entry)];
    return [{ path: folder, branch: branchIn(entry), main: index === 0, missing, locked }];
  });
}

/** The main checkout first. The usual layout is read from `.git`, which saves a process for each repository. */
export async function readWorktrees(checkout: Checkout): Promise<Lookup<WorktreeEntry[]>> {
  const { commonFolder, config } = checkout;
  if (path.basename(commonFolder) !== ".git" || config.get("core.bare") === "true" || !keepsRefsInFiles(checkout)) {
    const listing = await readGit(checkout, ["worktree", "list", "--porcelain"]);
    return mapLookup(listing, (text) => parseListing(text, checkout));
  }
  const folder = path.join(commonFolder, "worktrees");
  const [head, names] = await Promise.all([readGitFile(commonFolder, "HEAD"), readdir(folder).catch(() => [])]);
  const linked = await Promise.all(names.map((name) => readLinked(path.join(folder, name))));
  const main = { path: path.dirname(commonFolder), branch: branchIn(head), main: true, missing: false, locked: false };
  return ready([main, ...linked.flat()]);
}
