import path from "node:path";
import type { Lookup } from "../api";
import type { Environment } from "../base/environment";
import { type GitConfig, readConfig } from "./config";
import { locate, type Location } from "./location";
import { unavailable } from "./lookup";
import { startGit } from "./process";

const CHANGE_TIMEOUT_MS = 120_000;

/** A checkout with its repository's settings. */
export interface Checkout extends Location {
  environment: Environment;
  config: GitConfig;
}

export async function checkoutOf(environment: Environment, location: Location): Promise<Lookup<Checkout>> {
  const config = await readConfig(environment, location);
  return config.kind === "ready"
    ? { kind: "ready", value: { ...location, environment, config: config.value } }
    : config;
}

export async function openCheckout(environment: Environment, folder: string | null): Promise<Lookup<Checkout>> {
  const location = await locate(folder);
  return location.kind === "ready" ? checkoutOf(environment, location.value) : location;
}

/** `git status` and `git blame` pipe files through filters, and Git LFS runs extensions that the repository names. */
function filtersIn(config: GitConfig): string[] {
  const nameOf = (key: string): string | undefined =>
    key.startsWith("lfs.extension.") ? "lfs" : /^filter\.(.*)\.\w+$/s.exec(key)?.[1];
  return [...new Set([...config.keys()].flatMap((key) => nameOf(key) ?? []))];
}

/** Reads from a checkout. No program that the repository's config names is run. */
export async function readGit({ environment, root, config }: Checkout, args: string[]): Promise<Lookup<string>> {
  const filters = filtersIn(config);
  // `-c` ends the key at the first equals sign.
  if (filters.some((name) => name.includes("="))) {
    return unavailable("failed", "Not read: the repository's config has a filter that cannot be turned off.");
  }
  const off = ["clean=", "smudge=", "process=", "required=false"];
  const settings = filters.flatMap((name) => off.map((setting) => `filter.${name}.${setting}`));
  const env = {
    // A partial clone would fetch what it lacks, through whatever transport its config names.
    GIT_ALLOW_PROTOCOL: "",
    GIT_NO_LAZY_FETCH: "1",
    // Past a damaged `.git`, git would go on to an outer repository, whose config has not been looked at.
    GIT_CEILING_DIRECTORIES: path.dirname(root),
  };
  return startGit(environment, { folder: root, args, settings, env });
}

/** `readGit`, at the top of the checkout that holds `folder`. */
export async function runGit(environment: Environment, folder: string, args: string[]): Promise<Lookup<string>> {
  const checkout = await openCheckout(environment, folder);
  return checkout.kind === "ready" ? readGit(checkout.value, args) : checkout;
}

/** For a change that the user chose. Checking files out takes time, and without their filters they would be wrong. */
export function changeWithGit(environment: Environment, folder: string, args: string[]): Promise<Lookup<string>> {
  return startGit(environment, { folder, args, timeoutMs: CHANGE_TIMEOUT_MS });
}
