import type { PullRequest, SessionGitParts } from "../api";
import { oneLine, plural } from "../base/text";

/** "fix/retry · 2 ahead, 1 behind · 3 changed files", and the session's own branch when the folder has left it. */
export function describeStatus(status: SessionGitParts["status"]): string {
  const { branch, head, upstream, upstreamGone, ahead, behind, changedFiles, sessionBranch } = status;
  const distance = [ahead && `${ahead} ahead`, behind && `${behind} behind`].filter(Boolean).join(", ");
  const tracking = upstreamGone ? "remote branch gone" : upstream ? distance || "up to date" : "no upstream";
  const parts = [
    ...(branch ? [branch, tracking] : [`detached at ${head?.slice(0, 7)}`]),
    changedFiles.length > 0 ? plural(changedFiles.length, "changed file") : "clean",
    ...(sessionBranch ? [`the session was on ${sessionBranch}`] : []),
  ];
  return oneLine(parts.join(" · "));
}

/** "2 of 9 failing". */
function describeChecks(checks: PullRequest["checks"]): string {
  if (!checks) return "checks unknown";
  if (checks.failing > 0) return `${checks.failing} of ${checks.total} failing`;
  if (checks.pending > 0) return `${checks.pending} of ${checks.total} pending`;
  return checks.total > 0 ? `${plural(checks.total, "check")} passed` : "no checks";
}

/** "#12 approved, 9 checks passed", "#12 merged". */
export function describePullRequest({ number, state, draft, review, checks }: PullRequest): string {
  if (state !== "open") return `#${number} ${state}`;
  const standing = draft && review !== "changes-requested" ? "draft" : (review?.replace("-", " ") ?? "open");
  return `#${number} ${standing}, ${describeChecks(checks)}`;
}
