import path from "node:path";
import { LeftoffError, messageOf } from "../../base/errors";
import { writeTogether } from "../../base/write-together";
import type { ForkPoint, Target } from "../agent";
import { openLines, parseLine } from "../lines";
import { uuidOf } from "./state";

/** What carries over besides the conversation. Titles, costs and logs of requests stay with the original. */
const CARRIED_TYPES = new Set<unknown>(["worktree-state", "relocated"]);

/**
 * Writes the session up to `point` as a new transcript, in the form that `/branch` gives it, and returns its id.
 * Claude Code's own flag for this, `--resume-session-at`, is silently ignored in an interactive session (2.1.358).
 */
export async function writeFork(target: Target, point: ForkPoint): Promise<string> {
  const id = crypto.randomUUID();
  const folder = path.dirname(target.transcript.path);
  try {
    await writeTogether([{ folder, names: [`${id}.jsonl`], content: () => forkLines(target, point, id) }]);
  } catch (cause) {
    throw new LeftoffError(
      `Cannot write the fork into ${folder}: ${messageOf(cause)}. Nothing was changed; fork the whole session instead, or try again.`,
      { cause },
    );
  }
  return id;
}

async function* forkLines(
  { transcript, facts, title }: Target,
  point: ForkPoint,
  sessionId: string,
): AsyncGenerator<string> {
  const lineOf = (record: object): string => `${JSON.stringify({ ...record, sessionId })}\n`;
  const leafUuid = uuidOf(point.lastMessageId);
  let cwd: unknown;
  for (const line of await openLines(transcript.path)) {
    const record = parseLine(line);
    if (!record || record.isSidechain === true) continue;
    cwd = record.relocatedCwd ?? cwd ?? record.cwd;
    if (CARRIED_TYPES.has(record.type)) yield lineOf(record);
    else if (record.uuid)
      yield lineOf({ ...record, forkedFrom: { sessionId: transcript.id, messageUuid: record.uuid } });
    if (record.uuid !== leafUuid) continue;

    // The file lies with the original, so it has to belong to the folder that the original has since moved to.
    if (facts.cwd && facts.cwd !== cwd) yield lineOf({ type: "relocated", relocatedCwd: facts.cwd });
    yield lineOf({ type: "custom-title", customTitle: `${title} (fork)` });
    yield lineOf({ type: "last-prompt", leafUuid });
    return;
  }
  throw new Error("that message is no longer in the transcript");
}
