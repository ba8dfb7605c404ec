import fs from "node:fs";
import path from "node:path";
import type { LiveSession, Transcript } from "../agent";
import type { Facts } from "../entries";
import { listFolder } from "../folders";
import { processExists, readProc } from "../processes";

/** A turn that a crash cut short is never closed, so one that has been silent this long is over. */
const SILENT_TURN_MS = 5 * 60_000;

export async function live(home: string, recent: { transcript: Transcript; facts: Facts }[]): Promise<LiveSession[]> {
  const holders = lockHolders(path.join(home, "thread-writer-locks"));
  const sessions = new Map([...holders].map(([id, pid]): [string, LiveSession] => [id, { id, state: "idle", pid }]));
  for (const { transcript, facts } of recent) {
    const { id, modifiedAtMs } = transcript;
    const isAlive = holders.has(id) || Date.now() - modifiedAtMs < SILENT_TURN_MS;
    if (facts.working && isAlive) sessions.set(id, { id, state: "running", pid: holders.get(id) });
  }
  return [...sessions.values()];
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
