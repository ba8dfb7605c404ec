import type { MessageKind, Query, Range, Role, Session, SessionRef } from "./session";

export type Sort = "relevance" | "time" | "oldest" | "title" | "length" | "cost" | "context";

export type Status =
  "pinned" | "archived" | "scripted" | "active" | "empty" | "tiny" | "huge" | "nearly-full" | "abandoned" | "mid-size";

/** What a surface's menus set. Each is the same as the typed filter, and holds even when the query is a pattern. */
export interface Filters {
  agent?: string;
  projectPath?: string;
  status?: Status;
  since?: string;
  until?: string;
  from?: "you" | "agent" | "both";
  kinds?: MessageKind[];
  subagents?: boolean;
}

export interface SearchRequest extends Query {
  filters?: Filters;
  /** The user's folders. Their repositories and current branches get a lift. */
  folders?: string[];
  /** Only those repositories and their worktrees. */
  here?: boolean;
  /** Adds archived, empty and scripted sessions. */
  all?: boolean;
  /** "best", the default, also lists near matches. "all" lists only the sessions that have every word. */
  match?: "best" | "all";
  sort?: Sort;
  /** How rows that are neither pinned nor open are sectioned in a list or a time sort. The default is "day". */
  groupBy?: "day" | "project";
  offset?: number;
  /** 0 for all. The default is 50. */
  limit?: number;
  /** For a keystroke: the search stops once the page is certain, and then `counted` is false. */
  quick?: boolean;
  /** From a partial result: goes on where that stopped, keeping what it found. */
  continuation?: string;
}

export interface Snippet {
  /** One line that starts just before the match. */
  snippet: string;
  ranges: Range[];
}

export interface Hit extends Snippet {
  messageId: string;
  role: Role;
  kind: MessageKind;
  at: string | null;
  subagent?: string;
  subagentId?: string;
  rewound?: true;
  tool?: string;
  line?: number;
  /** Set when several messages have this same text. */
  repeats?: number;
}

/** What matched in a session that has no hit. */
export interface FoundBy extends Snippet {
  label: "Pull request" | "Commit" | "Session id" | "Tag" | "Branch" | "Project";
}

export interface SessionRow extends Session {
  hitCount: number;
  hit?: Hit;
  /** In place of a hit, unless only the title matches. */
  foundBy?: FoundBy;
  /** On a near match: the words of the query that it lacks, as they were typed. */
  missing?: string[];
  /** A near match that is listed for what it is about. Its hit is the passage that is closest to the query. */
  byMeaning?: true;
  titleRanges: Range[];
  /** The time to show: of its newest hit, else its last activity. In the oldest-first order, of its first hit or its start. */
  shownAt: string;
  /** "Pinned", "Open", "This Folder", a day or a project; null in ranked results. A section's rows are adjacent. */
  section: string | null;
}

export interface SearchResult {
  /** Every row, past the page too. */
  total: number;
  /** How many of those are near matches. */
  nearCount: number;
  sessions: SessionRow[];
  /** False when `total` and the hit counts are only lower bounds; ask again without `quick`. */
  counted: boolean;
  partial?: true;
  continuation?: string;
  /** Nothing matched as typed, so these are the results of this spelling. */
  corrected?: string;
  /** Why these results are by words alone, though search by meaning is on. */
  meaningFailure?: string;
  /** A quick search did not wait for the model, so the same question will be answered in another order. */
  meaningPending?: boolean;
  /** Matches that were left out as archived, and as outside `here`. */
  archivedCount: number;
  elsewhereCount: number;
}

export interface HitsRequest extends Query {
  session: SessionRef;
  filters?: Filters;
  offset?: number;
  /** 0 for all. The default is 20. */
  limit?: number;
  snippetLength?: number;
  match?: SearchRequest["match"];
  /** Lists each of several identical texts. */
  repeats?: boolean;
}

/** Newest first. `total` counts identical texts once. */
export interface HitPage {
  total: number;
  hits: Hit[];
  partial?: true;
}

export interface Facets {
  statuses: Record<Status, number>;
  agents: { id: string; name: string; count: number }[];
  /** Most recently active first. */
  projects: { name: string; path: string; count: number }[];
  tags: { name: string; count: number }[];
}
