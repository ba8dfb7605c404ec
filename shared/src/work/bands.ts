import type { Band, PullRequest, Session } from "../api";

/** What one row has to answer for. */
export interface Standing {
  session?: Pick<Session, "live" | "unread">;
  changedFiles: number;
  unpushedCommits: number;
  pullRequest?: PullRequest;
  /** Why its branch is no longer needed. */
  finished?: "merged" | "gone";
  /** Another row reports its checkout or branch. */
  superseded: boolean;
  unreadable: boolean;
}

type Verdict = [band: Band, reason: string];

function awaitingReview({ draft, review, checks }: PullRequest): Verdict {
  if (review === "changes-requested") return ["to-finish", "Changes requested"];
  if (checks?.pending) return ["waiting", "Checks pending"];
  if (!checks) return ["waiting", "Checks unknown"];
  if (draft) return ["to-finish", "Still a draft"];
  return review === "approved" ? ["to-finish", "Ready to merge"] : ["waiting", "In review"];
}

/** The first rule that fits decides. */
export function bandOf(standing: Standing): Verdict {
  const { session, pullRequest, finished } = standing;
  const open = pullRequest?.state === "open" ? pullRequest : undefined;
  if (session?.live === "waiting") return ["needs-you", "Waiting for you"];
  if (session?.unread) return ["needs-you", "Unread"];
  if (open?.checks?.failing) return ["to-finish", "Checks failing"];
  // A running agent is still changing files and committing, so those are not the user's to finish yet.
  if (session?.live === "running") return ["waiting", "Running"];
  if (standing.changedFiles > 0) return ["to-finish", "Not committed"];
  if (standing.unpushedCommits > 0) return ["to-finish", "Not pushed"];
  if (open) return awaitingReview(open);
  if (standing.unreadable) return ["idle", "Git state unknown"];
  if (finished) return ["ready-to-tidy", finished === "merged" ? "Merged" : "Remote branch gone"];
  return ["idle", standing.superseded ? "Covered by another row" : "Nothing open"];
}
