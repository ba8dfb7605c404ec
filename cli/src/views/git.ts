import { describePullRequest, describeStatus } from "@leftoff/shared";
import type { Engine, Fact, Lookup, SessionGitParts, SessionRef } from "@leftoff/shared";

const LISTED = 5;

export type GitLookups = { [Part in keyof SessionGitParts]?: Lookup<SessionGitParts[Part]> };

/** Reads the parts side by side, and reports as each arrives. */
export async function readGit(
  engine: Engine,
  session: SessionRef,
  onPart?: (git: GitLookups) => void,
): Promise<GitLookups> {
  const git: GitLookups = {};
  const calls = {
    status: engine.gitStatus({ session }),
    unpushed: engine.unpushedCommits({ session }),
    worktrees: engine.worktrees({ session }),
    pullRequest: engine.pullRequest({ session }),
  };
  await Promise.all(
    Object.entries(calls).map(async ([part, call]) => {
      Object.assign(git, { [part]: await call });
      onPart?.(git);
    }),
  );
  return git;
}

function listed(lines: string[], total = lines.length): string {
  const rest = total - LISTED;
  return [...lines.slice(0, LISTED), ...(rest > 0 ? [`and ${rest} more`] : [])].join("\n");
}

export function gitFacts({ status, unpushed, worktrees, pullRequest }: GitLookups): Fact[] {
  const facts: Fact[] = [];
  // A missing folder fails every part in the same way, and is said once.
  const add = <Value>(label: string, lookup: Lookup<Value> | undefined, describe: (value: Value) => string): void => {
    const value = lookup?.kind === "ready" ? describe(lookup.value) : lookup?.message;
    if (value && !facts.some((fact) => fact.value === value)) facts.push({ label, value });
  };
  add("Now", status, describeStatus);
  add("Changed", status, ({ changedFiles }) => listed(changedFiles.map((file) => `${file.path} (${file.change})`)));
  add("Unpushed", unpushed, ({ commits, total }) =>
    listed(
      commits.map(({ sha, subject }) => `${sha.slice(0, 7)} ${subject}`),
      total,
    ),
  );
  add("Worktrees", worktrees, (all) =>
    all.length < 2
      ? ""
      : listed(all.map((tree) => `${tree.path} (${tree.branch ?? "detached"}${tree.current ? ", this one" : ""})`)),
  );
  add("Pull request", pullRequest, (found) => (found ? `${describePullRequest(found)}\n${found.url}` : ""));
  return facts;
}
