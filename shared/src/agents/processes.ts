import fs from "node:fs";
import { codeOf } from "../base/errors";

export function processExists(pid: unknown): pid is number {
  // Zero and negative numbers stand for groups of processes.
  if (typeof pid !== "number" || !Number.isInteger(pid) || pid <= 0) return false;
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === "EPERM";
  }
}

/** A file of Linux's /proc; undefined on other systems. */
export function readProc(name: string): string | undefined {
  try {
    return fs.readFileSync(`/proc/${name}`, "latin1");
  } catch {
    return undefined;
  }
}

/** When a process started, in clock ticks since boot, which tells it from an earlier one with its pid. Linux only. */
export function startTicksOf(pid: number): string | undefined {
  const stat = readProc(`${pid}/stat`);
  // The second field is the program's name, which may hold spaces and brackets.
  return stat?.slice(stat.lastIndexOf(")") + 2).split(" ")[19];
}
