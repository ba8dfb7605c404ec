import type { PullRequest } from "../api";
import { oneLine } from "../base/text";

export const LIST_FIELDS =
  "number,url,title,state,isDraft,reviewDecision,headRefName,headRefOid,headRepositoryOwner,isCrossRepository";
export const VIEW_FIELDS = `${LIST_FIELDS},statusCheckRollup`;

/** A pull request with the branch that it comes from. */
export interface Proposal {
  pullRequest: PullRequest;
  branch: string;
  head: string | null;
  /** In lower case. */
  owner: string;
  fromFork: boolean;
}

const STATES: Record<string, PullRequest["state"]> = { OPEN: "open", MERGED: "merged", CLOSED: "closed" };
const REVIEWS: Record<string, PullRequest["review"]> = {
  APPROVED: "approved",
  CHANGES_REQUESTED: "changes-requested",
  REVIEW_REQUIRED: "in-review",
};
const PASSED = ["SUCCESS", "NEUTRAL", "SKIPPED"];
const FAILED = ["FAILURE", "ERROR", "TIMED_OUT", "CANCELLED", "ACTION_REQUIRED", "STARTUP_FAILURE"];

function fieldsOf(value: unknown): Record<string, unknown> {
  return typeof value === "object" && value !== null ? (value as Record<string, unknown>) : {};
}

function textOf(value: unknown): string {
  return typeof value === "string" ? value : "";
}

/** The rollup mixes check runs with commit statuses, and keeps a run that has been repeated since. */
function countChecks(rollup: unknown[]): PullRequest["checks"] {
  const checks = rollup.map(fieldsOf).sort((a, b) => textOf(a.startedAt).localeCompare(textOf(b.startedAt)));
  const latest = new Map(
    checks.map((check, index) => [`${check.workflowName}/${check.name ?? check.context ?? index}`, check]),
  );
  const results = [...latest.values()].map((check) => textOf(check.conclusion) || textOf(check.state));
  const failing = results.filter((result) => FAILED.includes(result)).length;
  const passed = results.filter((result) => PASSED.includes(result)).length;
  return { total: results.length, failing, pending: results.length - failing - passed };
}

/** Undefined for anything but a pull request with an https address. */
export function parseProposal(json: unknown): Proposal | undefined {
  const { number, url, title, isDraft, statusCheckRollup, ...fields } = fieldsOf(json);
  const state = STATES[textOf(fields.state)];
  if (typeof number !== "number" || typeof url !== "string" || !/^https:\/\/[!-~]+$/.test(url) || !state)
    return undefined;
  const review = REVIEWS[textOf(fields.reviewDecision)] ?? null;
  const checks = Array.isArray(statusCheckRollup) ? countChecks(statusCheckRollup) : null;
  return {
    pullRequest: { number, url, title: oneLine(textOf(title)), state, draft: isDraft === true, review, checks },
    branch: textOf(fields.headRefName),
    head: /^[0-9a-f]{40,64}$/.exec(textOf(fields.headRefOid))?.[0] ?? null,
    owner: textOf(fieldsOf(fields.headRepositoryOwner).login).toLowerCase(),
    fromFork: fields.isCrossRepository === true,
  };
}
