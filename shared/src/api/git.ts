import type { PullRequestLink } from "./session";

export type UnavailableReason =
  | "no-folder"
  | "other-machine"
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
export type Lookup<T> = { kind: "ready"; value: T } | Unavailable;

export interface Unavailable {
  kind: "unavailable";
  reason: UnavailableReason;
  message: string;
}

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
  /** Set when gh failed and this is its last answer: when it gave it. */
  asOf?: string;
}

export interface Distance {
  ahead: number;
  behind: number;
}

/** The branch that a session worked on, as the repository has it now. */
export interface BranchState {
  name: string;
  /** "remote": only a remote still has it. */
  place: "local" | "remote" | "gone";
  head: string | null;
  /** The remote branch of its own that it is pushed to. */
  upstream: (Distance & { name: string }) | "gone" | null;
  /** Null for the default branch itself. `distance` is null for a branch that is gone. */
  base: { name: string; merged: boolean; distance: Distance | null } | null;
  /** Another worktree than the session's that has it checked out. */
  checkedOutIn: string | null;
  /** The session records no branch, so this is the one that its folder has now. */
  isAssumed?: true;
}

/** A commit that a session made. `subject` and `at` are null when the repository no longer has it. */
export interface SessionCommit {
  sha: string;
  subject: string | null;
  at: string | null;
  /** The default branch's name, when that holds the commit. */
  mergedInto: string | null;
}

export interface SessionPullRequest extends PullRequestLink {
  /** The session opened it. */
  created?: true;
  /** Its head is the session's branch. With neither of these, the session only edited or commented on it. */
  ofBranch?: true;
  /** What gh says of it. */
  current?: PullRequest;
  /** Its last commit. */
  head?: string | null;
  /** The default branch has its merge commit. */
  merged?: true;
}

export interface SessionGitParts {
  branch: BranchState;
  /** Those of the session's branch, whatever is checked out. */
  unpushed: { total: number; commits: Commit[] };
  /** Newest first. */
  commits: SessionCommit[];
  /** The session's own come first. `problem` says why gh's part is missing or old. */
  pullRequests: { all: SessionPullRequest[]; problem?: Unavailable };
  /** The session's folder. `sessionBranch` is set when that is now on another branch than the session's. */
  status: GitStatus & { sessionBranch?: string };
  worktrees: (Worktree & { current: boolean })[];
}

/** A part is undefined until it has been read. */
export type GitLookups = { [Part in keyof SessionGitParts]?: Lookup<SessionGitParts[Part]> };
