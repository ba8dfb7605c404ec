import type { SessionRow } from "../api";
import { readMessages } from "../store/reading/messages";
import { sessionOf, type Snapshot } from "../store/reading/snapshot";
import { keyOf, subagentRows } from "../store/rows";
import { Matcher } from "./matching/matcher";
import { mergeRanges, type Term } from "./matching/terms";
import { countBelow, type Rows } from "./postings";
import type { Match } from "./rank";
import { hitOf } from "./snippet";

/** The main conversation is in order of time, and subagents nearly so. */
function latestRows(rows: Rows, key: number, mainCount: number, subagentCount: number): string {
  const main = countBelow(rows, subagentRows(key)[0]);
  return JSON.stringify([
    ...rows.subarray(Math.max(0, main - mainCount), main),
    ...rows.subarray(Math.max(main, rows.length - subagentCount)),
  ]);
}

export function newestHitMs({ index }: Snapshot, { listing, hits: rows }: Match): number {
  const sql = "SELECT max(at) FROM json_each(?) CROSS JOIN messages ON row = value";
  return (rows && index.value<number | null>(sql, latestRows(rows, listing.key, 1, 200))) ?? listing.lastActiveAtMs;
}

/** The newest that is in the main conversation and was not rewound, if there is one. */
function bestRow({ index }: Snapshot, { listing, best }: Match): number | undefined {
  if (!best || best.length <= 1) return best?.[0];
  const sql = `SELECT row FROM json_each(?) CROSS JOIN messages ON row = value
    ORDER BY rewound IS NOT NULL, subagent IS NOT NULL, kind = 'thinking', at DESC, row DESC LIMIT 1`;
  return index.value<number>(sql, latestRows(best, listing.key, 4, 4));
}

export async function resultRows(
  snapshot: Snapshot,
  matches: Match[],
  matcher: Matcher,
  typoTerms: Term[],
  sectionOf: (match: Match) => string | null,
): Promise<SessionRow[]> {
  const hits = new Map<number, SessionRow["hit"]>();
  for await (const { row, message } of readMessages(
    snapshot,
    matches.flatMap((match) => bestRow(snapshot, match) ?? []),
  )) {
    hits.set(keyOf(row), hitOf(message, matcher));
  }
  const titleMatcher = new Matcher([...matcher.terms, ...typoTerms]);
  return matches.map((match) => {
    const { listing } = match;
    const hit = hits.get(listing.key);
    return Object.assign(sessionOf(snapshot, listing), hit && { hit }, {
      hitCount: match.hits?.length ?? 0,
      titleRanges: mergeRanges(titleMatcher.ranges(listing.title, "chat").flat()),
      shownAt: new Date(newestHitMs(snapshot, match)).toISOString(),
      section: sectionOf(match),
    });
  });
}
