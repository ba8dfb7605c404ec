import {
  describeFoundBy,
  maskedExcerpt,
  maskSecrets,
  SECRET_MARGIN,
  speakerOf,
  type SessionRow,
} from "@leftoff/shared";
import { catchUp, engine } from "../host/engine";

type Input = {
  /**
   * A few words, a question or a pasted error. Leave it out to list recent sessions.
   * A near match lacks the words in its `missing`.
   * It takes "an exact phrase" and filters: project:, branch:, agent:, file:, edited:, cmd:, pr:, sha:, tag:,
   * from:you, since:3d, until:2026-03-31, is:active, is:pinned.
   */
  query?: string;
  /** How many sessions to return, from 1 to 50. The default is 10. */
  limit?: number;
};

const SNIPPET_LENGTH = 200;

/** A search's own snippet may begin or end inside a secret, which is then no longer recognised. */
async function describeHit(session: SessionRow, query: string): Promise<object | undefined> {
  if (!session.hit) return undefined;
  const { messageId } = session.hit;
  const place = { session, around: messageId, before: 0, limit: 1 };
  const { messages } = await engine().transcript({ ...place, highlight: { query }, maxLength: SECRET_MARGIN });
  const snippet = messages[0] && maskedExcerpt(messages[0], SNIPPET_LENGTH);
  return { messageId, from: speakerOf(session.hit, session.agentName), snippet };
}

export default async function findSessions({ query = "", limit = 10 }: Input): Promise<object> {
  const { indexing } = await catchUp();
  const { total, nearCount, partial, corrected, sessions } = await engine().search({
    query,
    limit: Math.max(1, Math.min(50, Math.round(limit))),
  });
  const found: object[] = [];
  for (const session of sessions) {
    const { id, agentName, title, project, branch, lastActiveAt, live, missing, byMeaning, foundBy } = session;
    const hit = await describeHit(session, corrected ?? query);
    found.push({
      id,
      agent: agentName,
      title: maskSecrets(title),
      project,
      branch,
      lastActiveAt,
      live,
      missing,
      byMeaning,
      foundBy: foundBy && describeFoundBy(foundBy),
      hit,
    });
  }
  return { total, nearMatches: nearCount || undefined, indexing, partial, corrected, sessions: found };
}
