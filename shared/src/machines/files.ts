/** Mirrors the history files. It passes only options that rsync 2.6.9 has, which is the level of the one in macOS. */
import path from "node:path";
import { HOUR_MS } from "../base/period";
import { runProgram } from "../base/programs";
import { explainFailure, NO_PROMPTS, SSH_OPTIONS, type Link } from "./ssh";
import type { FarHome } from "./survey";

const GENTLE_KILOBYTES_A_SECOND = 4096;
const EXIT = { someUnreadable: 23, someVanished: 24 };

/** rsync enters only the folders that a rule names. */
function rulesFor({ folder, history }: FarHome): string[] {
  return history.files.flatMap((pattern) => {
    const names = `${folder}/${pattern}`.split("/");
    const folders = names.slice(0, -1).map((_, at) => `/${names.slice(0, at + 1).join("/")}/`);
    return [...folders, ...(pattern.includes("**") ? [`${folders.at(-1)}**/`] : []), `/${names.join("/")}`];
  });
}

/** Returns what was left out. */
export async function fetchFiles(link: Link, homes: FarHome[], root: string, gently: boolean): Promise<string[]> {
  if (homes.length === 0) return [];
  const args = [
    // Links to folders are followed there. No link is ever made here, so nothing can lead out of the mirror.
    "-rtk",
    // A file takes its place only when whole, and nothing is deleted until all have come.
    `--partial-dir=${path.join(path.dirname(root), "partial")}`,
    "--delete-after",
    "--timeout=300",
    ...(gently ? [`--bwlimit=${GENTLE_KILOBYTES_A_SECOND}`] : []),
    ...[...new Set(homes.flatMap(rulesFor))].map((rule) => `--include=${rule}`),
    "--exclude=*",
    "-e",
    ["ssh", ...SSH_OPTIONS].join(" "),
    `${link.host}:./`,
    `${root}/`,
  ];
  const options = { environment: link.environment, env: NO_PROMPTS, timeoutMs: 12 * HOUR_MS };
  const result = await runProgram("rsync", args, options);
  if (result.outcome === "ok" || result.exitCode === EXIT.someVanished) return [];
  if (result.exitCode === EXIT.someUnreadable && !/No space left|quota exceeded|closed/i.test(result.stderr))
    return [`Some history files on ${link.host} could not be read, and were left out. Check their permissions there.`];
  throw explainFailure(link, result);
}
