import type { AgentInfo, Filters, IndexProgress, SearchResult, SessionRow, Sort, Status, Switches } from "../api";
import { plural, truncate, withCommas } from "../base/text";

/** A pasted error lacks long paths, which would leave a row no room for its title and its match. */
const MISSING_LENGTH = 24;

/** "3 sessions", "top 50 of 1,284", "3 sessions, 12 near matches", or "12 near matches" when none has every word. */
export function describeTotal(
  { total, nearCount, counted }: Pick<SearchResult, "total" | "nearCount" | "counted">,
  shown: number,
): string {
  const count = (number: number, one: string, many?: string): string =>
    counted ? plural(number, one, many) : `${withCommas(number)}+ ${many ?? `${one}s`}`;
  const isAll = counted && shown >= total;
  if (nearCount === 0)
    return isAll ? plural(total, "session") : `top ${withCommas(shown)} of ${withCommas(total)}${counted ? "" : "+"}`;
  const full = total > nearCount ? `${count(total - nearCount, "session")}${isAll ? "," : " and"} ` : "";
  return `${isAll ? "" : `top ${withCommas(shown)} of `}${full}${count(nearCount, "near match", "near matches")}`;
}

/** What a near match lacks: "without: chocolatey". Undefined for a full match. */
export function describeMissing(
  { missing, byMeaning }: Pick<SessionRow, "missing" | "byMeaning">,
  maxLength = MISSING_LENGTH,
): string | undefined {
  if (byMeaning) return "by meaning";
  if (!missing?.length) return undefined;
  let shown = missing[0]!;
  let count = 1;
  while (count < missing.length && `${shown}, ${missing[count]}`.length <= maxLength) shown += `, ${missing[count++]}`;
  const others = missing.length - count;
  return `without: ${truncate(shown, maxLength)}${others > 0 ? ` +${others}` : ""}`;
}

/** A tag as it is typed into a search: #bug, or #"needs review". */
export function describeTag(tag: string): string {
  return /\s/.test(tag) ? `#"${tag}"` : `#${tag}`;
}

export const EVERY_WORD_TITLE = "Every Word";

export function describeCorrection(corrected: string): string {
  return `Nothing matches as typed. Showing results for “${corrected.trim()}”.`;
}

export const PARTIAL_NOTICE = "The search ran out of time, so some matches may be missing.";

export function describeProgress({ sessionsRead, sessionCount }: IndexProgress): string {
  return `Indexing ${withCommas(sessionsRead)} of ${plural(sessionCount, "session")}`;
}

/** For a user with no history: where Leftoff looked, and how to point it elsewhere. */
export function describeNoHistory(agents: AgentInfo[]): string {
  return [
    "No sessions found. Leftoff looked in:",
    ...agents.map((agent) => `  ${agent.name}: ${agent.homes.map((home) => home.path).join(", ")}`),
    "If your history is elsewhere, set CLAUDE_CONFIG_DIR or CODEX_HOME, or add its folder to ~/.leftoff/config.json:",
    '  { "agents": { "claude": { "folders": ["/path/to/folder"] } } }',
  ].join("\n");
}

export const SORT_TITLES: Record<Sort, string> = {
  relevance: "Best Match",
  time: "Time",
  oldest: "Oldest First",
  title: "Title",
  length: "Length",
  cost: "Cost",
  context: "Context Fill",
};

/** "Sorted by Cost", or "Oldest First". */
export function describeSort(sort: Sort): string {
  return sort === "oldest" ? SORT_TITLES.oldest : `Sorted by ${SORT_TITLES[sort]}`;
}

export const STATUS_TITLES: Record<Status, string> = {
  active: "Active",
  pinned: "Pinned",
  "nearly-full": "Nearly Full",
  huge: "Huge",
  "mid-size": "Mid-Size",
  tiny: "Tiny",
  empty: "Empty",
  abandoned: "Abandoned",
  scripted: "Scripted",
  archived: "Archived",
};

export const SWITCH_TITLES: Record<keyof Switches, string> = {
  matchCase: "Match Case",
  wholeWord: "Whole Word",
  regex: "Regular Expression",
  exact: "Exact Phrase",
};

export const AUTHOR_TITLES: Record<NonNullable<Filters["from"]>, string> = {
  both: "Anyone",
  you: "You",
  agent: "The Agent",
};

/** Values for `Filters.since`. */
export const PERIODS: { since: string | undefined; title: string }[] = [
  { since: undefined, title: "Any Time" },
  { since: "1h", title: "Last Hour" },
  { since: "8h", title: "Last 8 Hours" },
  { since: "today", title: "Today" },
  { since: "3d", title: "Last 3 Days" },
  { since: "week", title: "This Week" },
  { since: "month", title: "This Month" },
];

/** `insert` is what choosing a tip adds to the query. */
export const SEARCH_TIPS: { insert: string; example: string; meaning: string }[] = [
  { insert: '"', example: '"rate limit"', meaning: "An exact phrase" },
  { insert: "not:", example: "not:test", meaning: "Without this word" },
  { insert: "file:", example: "file:retry.ts", meaning: "Read or edited this file" },
  { insert: "edited:", example: "edited:src/api", meaning: "Edited this file" },
  { insert: "cmd:", example: 'cmd:"git rebase"', meaning: "Ran this command" },
  { insert: "tag:", example: "#bug", meaning: "Has this tag; # alone is any tag" },
  { insert: "sha:", example: "sha:ecc692f", meaning: "Made this commit" },
  { insert: "pr:", example: "pr:123", meaning: "Links this pull request" },
  { insert: "branch:", example: "branch:fix/", meaning: "On this branch" },
  { insert: "project:", example: "project:shop", meaning: "In this project" },
  { insert: "agent:", example: "agent:codex", meaning: "With this agent" },
  { insert: "machine:", example: "machine:build", meaning: "On this machine; local is the one you are at" },
  { insert: "from:", example: "from:you", meaning: "Written by you, agent or both" },
  { insert: "in:", example: "in:outputs", meaning: "Only in chat, thinking, inputs or outputs" },
  { insert: "last:", example: "last:5", meaning: "In each session's final messages" },
  { insert: "since:", example: "since:3d", meaning: "From 1h, 8h, 3d, today, week, month or a date" },
  { insert: "until:", example: "until:2026-03-31", meaning: "Up to this time" },
  { insert: "subagents:no ", example: "subagents:no", meaning: "Leave out subagents" },
  { insert: "is:", example: "is:pinned", meaning: `Is ${Object.keys(STATUS_TITLES).join(", ")}` },
  { insert: "-", example: "-project:shop", meaning: "A leading dash negates a filter" },
];
