import { readdir } from "node:fs/promises";
import path from "node:path";
import type { Lookup } from "../api";
import { readGitFile } from "./location";
import { mapLookup, ready } from "./lookup";
import { type Checkout, readGit } from "./run";

/** Local and remote branches by full name. The value is a sha, or `ref: NAME` for an alias such as `origin/HEAD`. */
export type Refs = Map<string, string>;

const FOLDERS = ["refs/heads", "refs/remotes"];
const VALUE = /^([0-9a-f]{40,64}|ref: \S+)$/;

function parseListing(listing: string): Refs {
  const lines = listing.matchAll(/^([0-9a-f]{40,64}) (refs\/(?:heads|remotes)\/\S+)(?: (\S+))?/gm);
  return new Map([...lines].map(([, sha = "", name = "", alias]) => [name, alias ? `ref: ${alias}` : sha]));
}

async function addLoose(commonFolder: string, folder: string, refs: Refs): Promise<void> {
  const entries = await readdir(path.join(commonFolder, folder), { withFileTypes: true }).catch(() => []);
  await Promise.all(
    entries.map(async (entry) => {
      const name = `${folder}/${entry.name}`;
      if (entry.isDirectory()) return addLoose(commonFolder, name, refs);
      const value = await readGitFile(commonFolder, name);
      if (value && VALUE.test(value) && !name.endsWith(".lock")) refs.set(name, value);
    }),
  );
}

/** With the reftable format, only git can read refs and HEAD. */
export function keepsRefsInFiles({ config }: Checkout): boolean {
  return (config.get("extensions.refstorage") ?? "files") === "files";
}

export async function readRefs(checkout: Checkout): Promise<Lookup<Refs>> {
  if (!keepsRefsInFiles(checkout)) {
    const listing = await readGit(checkout, [
      "for-each-ref",
      "--format=%(objectname) %(refname) %(symref)",
      ...FOLDERS,
    ]);
    return mapLookup(listing, parseListing);
  }
  const loose: Refs = new Map();
  await Promise.all(FOLDERS.map((folder) => addLoose(checkout.commonFolder, folder, loose)));
  // Read second, so that a ref that is being packed is seen in one place or the other.
  const packed = parseListing((await readGitFile(checkout.commonFolder, "packed-refs")) ?? "");
  return ready(new Map([...packed, ...loose]));
}
