/** A session's git state as titled lists of rows. Every surface and the hand-over note lay out these. */
import type { ChangedFile, Engine, GitLookups, Lookup, SessionGitParts, SessionPullRequest, SessionRef } from "../api";
import { oneLine } from "../base/text";
import { describeBranch, describeCheckout, describeSessionPullRequest } from "../present/git";

/** `key` is unique in its section. `detail` goes beside the title. */
export type GitRow = { key: string; title: string; detail?: string } & (
  | { kind: "branch" }
  | { kind: "checkout"; path: string }
  | { kind: "pull-request"; pull: SessionPullRequest }
  | { kind: "commit"; sha: string; at: string | null }
  | { kind: "file"; path: string; change: ChangedFile["change"] }
  | { kind: "worktree"; path: string; current: boolean; missing: boolean }
  /** "problem" says why a part could not be read, "pending" that it has not been yet, and "none" that it is empty. */
  | { kind: "problem" | "pending" | "none" }
);

export interface GitSection {
  id: "branch" | "pull-requests" | "unpushed" | "commits" | "checkout" | "uncommitted" | "worktrees";
  title: string;
  rows: GitRow[];
  /** How many more there are than `rows` holds. */
  more: number;
}

const PARTS = ["branch", "pullRequests", "unpushed", "commits", "status", "worktrees"] as const;

/** Reads the parts side by side, and reports as each arrives. */
export async function readGit(
  engine: Pick<Engine, "git">,
  request: { session: SessionRef; fresh?: boolean },
  onPart?: (git: GitLookups) => void,
): Promise<GitLookups> {
  const git: GitLookups = {};
  await Promise.all(
    PARTS.map(async (part) => {
      Object.assign(git, { [part]: await engine.git({ ...request, part }) });
      onPart?.({ ...git });
    }),
  );
  return git;
}

function valueOf<Value>(lookup: Lookup<Value> | undefined): Value | undefined {
  return lookup?.kind === "ready" ? lookup.value : undefined;
}

function note(kind: "problem" | "pending" | "none", title: string): GitRow {
  return { kind, key: kind, title };
}

function rowsOf<Value>(lookup: Lookup<Value> | undefined, rows: (value: Value) => GitRow[]): GitRow[] {
  if (!lookup) return [note("pending", "Reading…")];
  return lookup.kind === "ready" ? rows(lookup.value) : [note("problem", lookup.message)];
}

/** The merged pull request that holds the whole branch. */
function mergedAs({ branch, pullRequests }: GitLookups): SessionPullRequest | undefined {
  const state = valueOf(branch);
  return valueOf(pullRequests)?.all.find(
    ({ current, head, ofBranch }) =>
      current?.state === "merged" && (state?.place === "gone" ? ofBranch : head === state?.head),
  );
}

function pullRequestRows({ all, problem }: SessionGitParts["pullRequests"]): GitRow[] {
  const rows = all.map((pull): GitRow => ({
    kind: "pull-request",
    key: pull.url,
    title: pull.current?.title || "Pull request",
    detail: describeSessionPullRequest(pull),
    pull,
  }));
  if (problem && (problem.reason !== "lookups-off" || rows.length === 0)) rows.push(note("problem", problem.message));
  return rows.length > 0 ? rows : [note("none", "No pull request")];
}

function commitRow(commit: {
  sha: string;
  subject: string | null;
  at: string | null;
  mergedInto?: string | null;
}): GitRow {
  const { sha, subject, at, mergedInto } = commit;
  const title = subject ?? `Commit ${sha.slice(0, 7)}`;
  const detail =
    subject === null
      ? undefined
      : oneLine(sha.slice(0, 7) + (mergedInto ? `, in ${mergedInto}` : at ? "" : ", known only from the transcript"));
  return { kind: "commit", key: sha, title, detail, sha, at };
}

function fileRow({ path, absolutePath, change }: ChangedFile): GitRow {
  return { kind: "file", key: path, title: oneLine(path), detail: change, path: absolutePath, change };
}

function worktreeRows(all: SessionGitParts["worktrees"]): GitRow[] {
  if (all.length < 2) return [];
  return all
    .toSorted((a, b) => Number(b.current) - Number(a.current))
    .map(({ path, branch, current, missing }) => ({
      kind: "worktree",
      key: path,
      title: oneLine(branch ?? "detached"),
      detail: oneLine([path, current && "this session's", missing && "missing"].filter(Boolean).join(", ")),
      ...{ path, current, missing },
    }));
}

/** The session's branch first, then its folder as it is now. A section with nothing to say is left out. */
export function gitSections(git: GitLookups, mostRows: number): GitSection[] {
  const merged = mergedAs(git);
  const [status, unpushed] = [valueOf(git.status), merged ? undefined : valueOf(git.unpushed)];
  const said = new Set<string>();
  // A missing folder fails every part in the same way, and is said once.
  const isNews = ({ kind, title }: GitRow): boolean => kind !== "problem" || said.size < said.add(title).size;
  const section = (id: GitSection["id"], title: string, all: GitRow[], total = 0): GitSection => {
    const news = all.filter(isNews);
    const rows = news.filter((row, index) => index < mostRows || row.kind === "problem");
    return { id, title: oneLine(title), rows, more: Math.max(total, news.length) - rows.length };
  };
  const listed = <Value>(lookup: Lookup<Value> | undefined, rows: (value: Value) => GitRow[]): GitRow[] =>
    lookup ? rowsOf(lookup, rows) : [];

  const branch = rowsOf(git.branch, (state) => [
    { kind: "branch", key: "branch", title: describeBranch(state, merged) },
  ]);
  const checkout = rowsOf(git.status, (value) => [
    { kind: "checkout", key: "checkout", title: describeCheckout(value), path: value.root },
  ]);
  const elsewhere = status?.sessionBranch ? ` on ${status.branch ?? "the detached head"}` : "";
  return [
    section("branch", "Branch", branch),
    section("pull-requests", "Pull request", rowsOf(git.pullRequests, pullRequestRows)),
    section(
      "unpushed",
      "Unpushed",
      listed(git.unpushed, () => unpushed?.commits.map(commitRow) ?? []),
      unpushed?.total,
    ),
    section(
      "commits",
      "Commits made",
      listed(git.commits, (commits) => commits.map(commitRow)),
    ),
    section("checkout", "Checkout", checkout),
    section("uncommitted", `Uncommitted${elsewhere}`, status?.changedFiles.map(fileRow) ?? []),
    section("worktrees", "Worktrees", listed(git.worktrees, worktreeRows)),
  ].filter(({ rows }) => rows.length > 0);
}

/** A row as one line of text. */
export function gitRowText(row: GitRow): string {
  if (row.kind !== "pull-request") return row.detail ? `${row.title} (${row.detail})` : row.title;
  return [row.detail, row.pull.current?.title, row.pull.url].filter(Boolean).join(" · ");
}
