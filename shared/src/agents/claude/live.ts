import os from "node:os";
import path from "node:path";
import type { LiveState } from "../../api";
import type { LiveSession } from "../agent";
import { listFolder } from "../folders";
import { type Json, asText, asTime, readObject } from "../json";
import { processExists, startTicksOf } from "../processes";

/** Of two processes that hold one session, the later in this list speaks for it. */
const BY_URGENCY: LiveState[] = ["idle", "running", "waiting"];
const CLOCK_SLACK_MS = 60_000;

export async function live(home: string): Promise<LiveSession[]> {
  const folder = path.join(home, "sessions");
  // The `.key` files beside these are secrets.
  const statuses = listFolder(folder).files.filter((name) => /^\d+\.json$/.test(name));
  const sessions = statuses.flatMap((name): LiveSession[] => {
    const status = readObject(path.join(folder, name));
    const { pid } = status;
    const id = asText(status.sessionId);
    if (!id || !processExists(pid) || isReused(pid, status)) return [];
    return [
      { id, pid, state: status.status === "busy" ? "running" : status.status === "waiting" ? "waiting" : "idle" },
    ];
  });
  sessions.sort((a, b) => BY_URGENCY.indexOf(a.state) - BY_URGENCY.indexOf(b.state));
  return [...new Map(sessions.map((session) => [session.id, session])).values()];
}

/** The file outlives a killed process, whose pid may since have gone to another. */
function isReused(pid: number, { procStart, startedAt }: Json): boolean {
  const ticks = typeof procStart === "string" && /^\d+$/.test(procStart) ? startTicksOf(pid) : undefined;
  if (ticks !== undefined) return ticks !== procStart;
  const bootedAt = Date.now() - os.uptime() * 1000;
  return (asTime(startedAt) ?? Infinity) < bootedAt - CLOCK_SLACK_MS;
}
