import type { LiveState } from "../api";
import type { LiveSession, Transcript } from "./agent";
import type { Facts } from "./entries";

/** Long enough for a slow build. A crash leaves a turn open for good, so silence has to end it. */
const SILENCE_MS = 10 * 60_000;

/** Of a session whose process is known to exist. */
export function stateOf({ waiting, working }: Facts): LiveState {
  return waiting ? "waiting" : working ? "running" : "idle";
}

/** Implements `Agent.live` for an agent that records no process: an open turn that was lately written to is running. */
export async function liveByActivity(
  _home: string,
  recent: { transcript: Transcript; facts: Facts }[],
): Promise<LiveSession[]> {
  return recent
    .filter(({ transcript, facts }) => facts.working && Date.now() - transcript.modifiedAtMs < SILENCE_MS)
    .map(({ transcript }) => ({ id: transcript.id, state: "running" }));
}
