/** What discovery remembers of a list of titles, or of a file beside a transcript, names forgotten sessions too. */
import path from "node:path";
import type { Transcript } from "../../agents/agent";
import type { SessionRef } from "../../api";
import { refFromKey, sessionKey } from "../../base/session-ref";
import type { Database } from "../../base/sqlite";
import { FORGOTTEN } from "../../user/marks";
import type { UserData } from "../../user/user-data";
import { parseStored } from "../stored";
import type { Discovered, Memo } from "./discover";

/** Its title, and any other words that discovery hands to its reader. */
function labelsOf({ id, facts, detail }: Transcript): string[] {
  const details = Object.values(Object(detail) as object).filter((text) => typeof text === "string");
  return [facts?.title ?? "", ...details.filter((text) => !path.isAbsolute(text))].filter(
    (text) => text && text !== id,
  );
}

/** An agent's list may go on naming a session whose transcript is gone. Each of its items starts with an id. */
function dropDepartedItems(refs: SessionRef[], { transcripts, memos }: Discovered): void {
  const departed = new Set<unknown>(refs.flatMap(({ agent, id }) => (transcripts.get(agent)?.has(id) ? [] : id)));
  for (const memo of departed.size > 0 ? memos.values() : []) {
    if (Array.isArray(memo?.[1]))
      memo[1] = memo[1].filter((item) => !departed.has(Object.values(Object(item) as object)[0]));
  }
}

/** Blanks those labels in the memos that are to be stored. True when the index itself holds one, and needs scrubbing. */
export function blankForgottenTitles(index: Database, user: UserData, discovered: Discovered): boolean {
  const { transcripts, memos } = discovered;
  const forgotten = new Map(user.collection(FORGOTTEN).entries());
  const refs = [...forgotten.keys()].map(refFromKey);
  dropDepartedItems(refs, discovered);
  const labels = new Set(refs.flatMap(({ agent, id }) => transcripts.get(agent)?.get(id) ?? []).flatMap(labelsOf));
  for (const [agent, byId] of labels.size > 0 ? transcripts : []) {
    for (const [id, transcript] of byId)
      if (!forgotten.has(sessionKey({ agent, id }))) for (const label of labelsOf(transcript)) labels.delete(label);
  }
  if (labels.size === 0) return false;

  const blank = (value: unknown): string =>
    JSON.stringify(value ?? null, (_, inner: unknown) => (typeof inner === "string" && labels.has(inner) ? "" : inner));
  let isStored = false;
  for (const label of labels) {
    const sql = "SELECT path, stamp, value FROM memos WHERE instr(value, ?)";
    for (const row of index.all<Record<"path" | "stamp" | "value", string>>(sql, JSON.stringify(label))) {
      const memo: Memo = [row.stamp, parseStored(row.value)];
      if (blank(memo[1]) === row.value) continue;
      isStored = true;
      if (!memos.has(row.path)) memos.set(row.path, memo);
    }
  }
  for (const [file, memo] of memos) if (memo) memos.set(file, [memo[0], JSON.parse(blank(memo[1]))]);
  return isStored;
}
