import type { Lookup, Session, SessionGitParts } from "../../api";
import { describePullRequest, describeStatus } from "../../present/git";
import { code, fact, firstFew, NOT_AVAILABLE, prose, type Line } from "./lines";

/** Undefined where a part was not ready in time. */
export type GitParts = { [Part in keyof SessionGitParts]: Lookup<SessionGitParts[Part]> | undefined };

export function gitLines(session: Session, { status, unpushed, worktrees, pullRequest }: GitParts): Line[] {
  const part = <Value>(label: string, lookup: Lookup<Value> | undefined, show: (value: Value) => Line): Line =>
    fact(
      label,
      !lookup
        ? NOT_AVAILABLE
        : lookup.kind === "ready"
          ? show(lookup.value)
          : `${NOT_AVAILABLE}. ${prose(lookup.message, 300)}`,
    );
  const linked = session.pullRequest && prose(session.pullRequest.url, 300);
  const pull =
    pullRequest?.kind === "ready" && pullRequest.value
      ? fact(
          "Pull request",
          `${describePullRequest(pullRequest.value)}: ${prose(pullRequest.value.title)}, ${prose(pullRequest.value.url, 300)}`,
        )
      : linked
        ? fact("Pull request", `${linked} (its state is ${NOT_AVAILABLE})`)
        : undefined;
  if (status?.kind === "unavailable" && status.reason !== "timeout") return [`- ${prose(status.message, 300)}`, pull];
  return [
    part("Status", status, (value) => prose(describeStatus(value), 300)),
    status?.kind === "ready" &&
      fact(
        "Uncommitted",
        firstFew(status.value.changedFiles, 8, (file) => `${code(file.path)} (${file.change})`).join(", "),
      ),
    part("Unpushed", unpushed, ({ commits, total }) =>
      firstFew(commits, 4, ({ sha, subject }) => `${code(sha.slice(0, 7))} ${prose(subject, 72)}`, total).join("; "),
    ),
    pull ?? part("Pull request", pullRequest, () => "none"),
    part("Worktrees", worktrees, (all) => {
      const ownFirst = [...all].sort((a, b) => Number(b.current) - Number(a.current));
      const show = ({ path, branch, current }: (typeof all)[number]): string =>
        `${code(path)} (${prose(branch ?? "detached")}${current ? ", this session's" : ""})`;
      return all.length > 1 && firstFew(ownFirst, 4, show).join(", ");
    }),
  ];
}
