import type { PullRequestLink } from "./session";

export type UnavailableReason =
  | "no-folder"
  | "folder-missing"
  | "not-a-repository"
  | "git-missing"
  | "timeout"
  | "detached"
  | "lookups-off"
  | "gh-missing"
  | "gh-signed-out"
  | "offline"
  | "failed";

/** A lookup never throws: `message` is the one quiet line to show in its place. */
export type Lookup<T> =
  { kind: "ready"; value: T } | { kind: "unavailable"; reason: UnavailableReason; message: string };

export interface ChangedFile {
  /** Relative to the checkout. */
  path: string;
  absolutePath: string;
  change: "modified" | "added" | "deleted" | "renamed" | "untracked" | "conflicted";
}

export interface GitStatus {
  root: string;
  /** Null on a detached head. */
  branch: string | null;
  head: string | null;
  upstream: string | null;
  upstreamGone: boolean;
  ahead: number;
  behind: number;
  changedFiles: ChangedFile[];
}

export interface Commit {
  sha: string;
  subject: string;
  at: string;
}

export interface Worktree {
  path: string;
  branch: string | null;
  main: boolean;
  missing: boolean;
}

export interface PullRequest extends PullRequestLink {
  title: string;
  state: "open" | "merged" | "closed";
  draft: boolean;
  review: "approved" | "changes-requested" | "in-review" | null;
  /** Null when unknown. */
  checks: { total: number; failing: number; pending: number } | null;
}

export interface SessionGitParts {
  /** `sessionBranch` is set when the folder is now on another branch than the session's. */
  status: GitStatus & { sessionBranch?: string };
  unpushed: { total: number; commits: Commit[] };
  worktrees: (Worktree & { current: boolean })[];
  pullRequest: PullRequest | null;
}
