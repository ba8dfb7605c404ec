import fs from "node:fs";
import path from "node:path";
import { liveByActivity, stateOf } from "../activity";
import type { LiveSession, Transcript } from "../agent";
import type { Facts } from "../entries";
import { listFolder } from "../folders";
import { processExists, readProc } from "../processes";

export async function live(home: string, recent: { transcript: Transcript; facts: Facts }[]): Promise<LiveSession[]> {
  const holders = lockHolders(path.join(home, "thread-writer-locks"));
  const factsById = new Map(recent.map(({ transcript, facts }) => [transcript.id, facts]));
  const held = [...holders].map(([id, pid]) => ({ id, pid, state: stateOf(factsById.get(id) ?? {}) }));
  return [...held, ...(await liveByActivity(home, recent)).filter(({ id }) => !holders.has(id))];
}

/**
 * The process that has each thread loaded. A lock file survives a crash, and testing the lock would mean taking it,
 * so this works only where the system lists its locks: on Linux.
 */
function lockHolders(folder: string): Map<string, number> {
  const names = listFolder(folder).files.filter((name) => name.endsWith(".lock"));
  const locks = (names.length > 0 && readProc("locks")) || "";
  const held = [...locks.matchAll(/^\d+: FLOCK +\w+ +WRITE +(\d+) +\w+:\w+:(\d+) /gm)];
  const pids = new Map(held.map(([, pid, inode]) => [Number(inode), Number(pid)]));
  const holders = new Map<string, number>();
  for (const name of pids.size > 0 ? names : []) {
    const pid = pids.get(fs.statSync(path.join(folder, name), { throwIfNoEntry: false })?.ino ?? -1);
    if (processExists(pid)) holders.set(path.basename(name, ".lock"), pid);
  }
  return holders;
}
