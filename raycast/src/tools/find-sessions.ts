import { maskSecrets, speakerOf } from "@leftoff/shared";
import { catchUp, engine } from "../host/engine";

type Input = {
  /**
   * Two or three distinctive words, which must all be in one message. Leave it out to list recent sessions.
   * It takes "an exact phrase" and filters: project:, branch:, agent:, file:, edited:, cmd:, pr:, sha:, tag:,
   * from:you, since:3d, until:2026-03-31, is:active, is:pinned.
   */
  query?: string;
  /** How many sessions to return, from 1 to 50. The default is 10. */
  limit?: number;
};

export default async function findSessions({ query = "", limit = 10 }: Input): Promise<object> {
  const { indexing } = await catchUp();
  const { total, partial, corrected, sessions } = await engine().search({
    query,
    limit: Math.max(1, Math.min(50, Math.round(limit))),
  });
  return {
    total,
    indexing,
    partial,
    corrected,
    sessions: sessions.map(({ id, agentName, title, project, branch, lastActiveAt, live, hit }) => ({
      ...{ id, agent: agentName, title: maskSecrets(title), project, branch, lastActiveAt, live },
      hit: hit && { messageId: hit.messageId, from: speakerOf(hit, agentName), snippet: maskSecrets(hit.snippet) },
    })),
  };
}
