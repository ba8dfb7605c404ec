import type { BranchState, Distance, PullRequest, PullRequestLink, SessionGitParts, SessionPullRequest } from "../api";
import { oneLine, plural, withCommas } from "../base/text";
import { timeAgo } from "./time";

/** "2 ahead of main", "2 ahead of main and 1 behind". */
function describeDistance({ ahead, behind }: Distance, other: string): string {
  if (ahead === 0) return behind === 0 ? `level with ${other}` : `${withCommas(behind)} behind ${other}`;
  return `${withCommas(ahead)} ahead of ${other}${behind > 0 ? ` and ${withCommas(behind)} behind` : ""}`;
}

function describePlace({ place, upstream, base }: BranchState): string | undefined {
  if (place === "gone") return "branch gone";
  if (upstream === "gone") return "remote branch gone";
  if (!upstream) return base?.merged ? undefined : "no remote branch";
  return place === "remote" ? `only at ${upstream.name}` : describeDistance(upstream, upstream.name);
}

/**
 * "fix/retry · 3 ahead of main · 1 ahead of origin/fix/retry", "fix/retry · merged into main · branch gone".
 * `mergedAs` is a pull request that holds all of it: after a squash, git alone cannot tell.
 */
export function describeBranch(branch: BranchState, mergedAs?: PullRequestLink): string {
  const { name, base, checkedOutIn } = branch;
  const standing = base?.merged
    ? `merged into ${base.name}`
    : mergedAs
      ? `merged as #${mergedAs.number}`
      : base?.distance && describeDistance(base.distance, base.name);
  const parts = [
    branch.isAssumed ? `${name} (assumed: the session records none)` : name,
    standing,
    describePlace(branch),
    checkedOutIn && `checked out in ${checkedOutIn}`,
  ];
  return oneLine(parts.filter(Boolean).join(" · "));
}

/** "on fix/retry · 3 changed files", "now on main, not the session's branch · clean". */
export function describeCheckout({ branch, head, changedFiles, sessionBranch }: SessionGitParts["status"]): string {
  const at = branch ? `on ${branch}` : `detached at ${head?.slice(0, 7)}`;
  const changes = changedFiles.length > 0 ? plural(changedFiles.length, "changed file") : "clean";
  return oneLine(`${sessionBranch ? `now ${at}, not the session's branch` : at} · ${changes}`);
}

/** "2 of 9 failing". */
function describeChecks(checks: PullRequest["checks"]): string {
  if (!checks) return "checks unknown";
  if (checks.failing > 0) return `${checks.failing} of ${checks.total} failing`;
  if (checks.pending > 0) return `${checks.pending} of ${checks.total} pending`;
  return checks.total > 0 ? `${plural(checks.total, "check")} passed` : "no checks";
}

/** "#12 approved, 9 checks passed", "#12 merged", and how old that is when gh has failed since. */
export function describePullRequest({ number, state, draft, review, checks, asOf }: PullRequest): string {
  const age = asOf && state !== "merged" ? ` (as of ${timeAgo(asOf)})` : "";
  if (state !== "open") return `#${number} ${state}${age}`;
  const standing = draft && review !== "changes-requested" ? "draft" : (review?.replace("-", " ") ?? "open");
  return `#${number} ${standing}, ${describeChecks(checks)}${age}`;
}

/** The same for one that gh may not have described, and whether it is someone else's. */
export function describeSessionPullRequest(pull: SessionPullRequest): string {
  const { number, current, merged } = pull;
  const state = current ? describePullRequest(current) : `#${number}${merged ? " merged" : ""}`;
  return isOwn(pull) ? state : `${state} · only linked by the session`;
}

export function isOwn({ created, ofBranch }: SessionPullRequest): boolean {
  return Boolean(created ?? ofBranch);
}
