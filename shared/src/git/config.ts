import type { Lookup } from "../api";
import type { Environment } from "../base/environment";
import { type Location, readGitFile } from "./location";
import { mapLookup, ready } from "./lookup";
import { startGit } from "./process";

/** A repository's own settings, by the keys that `git config --list` prints. */
export type GitConfig = Map<string, string>;

/** Reads a config as git writes it. Undefined for whatever needs git itself: quoting, comments, other files. */
function parsePlain(text: string): GitConfig | undefined {
  const config: GitConfig = new Map();
  let section = "";
  for (const line of text.split("\n")) {
    const [, name, subsection] = /^\[(\w+)(?: "([^"\\]+)")?\]$/.exec(line) ?? [];
    const [, key, value = ""] = /^\t([\w-]+) = ([^"\\#;]*)$/.exec(line) ?? [];
    if (name) section = name.toLowerCase() + (subsection ? `.${subsection}` : "");
    else if (!key || section.startsWith("include")) return undefined;
    else config.set(`${section}.${key.toLowerCase()}`, value);
  }
  return config.has("extensions.worktreeconfig") ? undefined : config;
}

function parseListing(listing: string): GitConfig {
  const entries = [...listing.matchAll(/([^\0]*)\0([^\0\n]*)\n?([^\0]*)\0/g)];
  const own = entries.filter(([, scope]) => scope === "local" || scope === "worktree");
  return new Map(own.map(([, , key = "", value = ""]) => [key, value]));
}

export async function readConfig(environment: Environment, location: Location): Promise<Lookup<GitConfig>> {
  const plain = parsePlain((await readGitFile(location.commonFolder, "config")) ?? "");
  if (plain) return ready(plain);
  const args = ["config", "--list", "--show-scope", "-z"];
  return mapLookup(await startGit(environment, { folder: location.root, args }), parseListing);
}
