import path from "node:path";
import type { ChangedFile, GitStatus, Lookup } from "../api";
import type { Environment } from "../base/environment";
import { mapLookup } from "./lookup";
import { type Checkout, openCheckout, readGit } from "./run";

// Looking inside a submodule would start git there, under a config of its own.
const STATUS = ["status", "--porcelain=v2", "--branch", "-z", "--untracked-files=all", "--ignore-submodules=dirty"];

const FIELDS_BEFORE_PATH: Record<string, number> = { "1": 8, "2": 9, u: 10, "?": 1 };

function changeOf([type, states = ""]: string[]): ChangedFile["change"] {
  if (type === "?") return "untracked";
  if (type === "u") return "conflicted";
  if (states.includes("D")) return "deleted";
  if (states.includes("R")) return "renamed";
  return /[AC]/.test(states) ? "added" : "modified";
}

function parseStatus(root: string, output: string): GitStatus {
  const headers = new Map<string | undefined, string>();
  const changedFiles: ChangedFile[] = [];
  const records = output.split("\0").values();
  for (const record of records) {
    const fields = record.split(" ");
    const [type = ""] = fields;
    if (type === "#") headers.set(fields[1], fields.slice(2).join(" "));
    if (!FIELDS_BEFORE_PATH[type]) continue;
    const file = fields.slice(FIELDS_BEFORE_PATH[type]).join(" ");
    changedFiles.push({ path: file, absolutePath: path.join(root, file), change: changeOf(fields) });
    // A rename is followed by its old path.
    if (type === "2") records.next();
  }
  const header = (name: string, absent?: string): string | null => {
    const value = headers.get(`branch.${name}`);
    return value === undefined || value === absent ? null : value;
  };
  const head = header("oid", "(initial)");
  const upstream = header("upstream");
  const [ahead = 0, behind = 0] = header("ab")?.match(/\d+/g)?.map(Number) ?? [];
  const upstreamGone = head !== null && upstream !== null && header("ab") === null;
  return { root, branch: header("head", "(detached)"), head, upstream, upstreamGone, ahead, behind, changedFiles };
}

export async function statusOf(checkout: Checkout): Promise<Lookup<GitStatus>> {
  return mapLookup(await readGit(checkout, STATUS), (output) => parseStatus(checkout.root, output));
}

export async function readStatus(environment: Environment, folder: string | null): Promise<Lookup<GitStatus>> {
  const checkout = await openCheckout(environment, folder);
  return checkout.kind === "ready" ? statusOf(checkout.value) : checkout;
}
