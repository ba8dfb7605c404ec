import type { FoundBy, Session, SessionRow } from "../api";
import { describeMissing } from "./search";
import { timeAgo } from "./time";

type Origin = Pick<Session, "project" | "agentName">;

export type ListedSession = Origin &
  Pick<Session, "branch" | "lastActiveAt"> &
  Partial<Pick<SessionRow, "shownAt" | "missing" | "byMeaning">>;

/**
 * What a row says beside its title and hit. The date, the branch and the hit always stay visible: where room is short,
 * a surface shortens the title, and drops the project and the agent.
 */
export interface RowFacts {
  when: string;
  branch?: string;
  /** On a near match: "without: chocolatey", or "by meaning". */
  missing?: string;
  /** Each is left out when every row of the list has the same. */
  project?: string;
  agent?: string;
}

/** What all of these rows have in common. A heading can name it once. */
export function sharedFacts(rows: Origin[]): Pick<RowFacts, "project" | "agent"> {
  const shared = (field: keyof Origin): string | undefined =>
    rows.every((row) => row[field] === rows[0]?.[field]) ? rows[0]?.[field] : undefined;
  return { project: shared("project"), agent: shared("agentName") };
}

/** `shared` is from `sharedFacts` of the whole list, and not only of the rows in view. */
export function rowFacts(row: ListedSession, shared: ReturnType<typeof sharedFacts> = {}): RowFacts {
  return {
    when: timeAgo(row.shownAt ?? row.lastActiveAt),
    branch: row.branch ?? undefined,
    missing: describeMissing(row),
    project: row.project === shared.project ? undefined : row.project,
    agent: row.agentName === shared.agent ? undefined : row.agentName,
  };
}

/** "Pull request: #186". */
export function describeFoundBy({ label, snippet }: FoundBy): string {
  return `${label}: ${snippet}`;
}

/** A long branch first loses its prefix, which the branches of a list tend to share: "…/retry-limit". */
export function shortBranch(branch: string, maxLength: number): string {
  if ([...branch].length <= maxLength) return branch;
  const name = [...branch.slice(branch.lastIndexOf("/") + 1)];
  if (name.length + 2 <= maxLength) return `…/${name.join("")}`;
  return name.length <= maxLength ? name.join("") : `${name.slice(0, maxLength - 1).join("")}…`;
}
