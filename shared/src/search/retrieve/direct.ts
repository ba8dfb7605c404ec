import type { FoundBy } from "../../api";
import type { Listing } from "../../sessions/catalog";
import { linksPullRequest, madeCommit, type FilterServices } from "../query/session-filters";

const SHORTEST_ID = 8;

/** The sessions that a pasted id, pull request or commit stands for, and which of those it is for each. */
export function directMatches(services: FilterServices, typed: string, listings: Listing[]): Map<Listing, FoundBy> {
  const [snippet, matches] = [typed.trim(), new Map<Listing, FoundBy>()];
  const text = snippet.toLowerCase();
  if (/\s/.test(text) || !/\d|^[a-f]{7,}$/.test(text)) return matches;
  const sha = /^(?:https?:\S+\/commit\/)?([0-9a-f]{7,40})$/.exec(text)?.[1];
  const tests = [
    ["Session id", text.length >= SHORTEST_ID && ((listing: Listing) => listing.id.toLowerCase().startsWith(text))],
    ["Commit", sha && madeCommit(services, sha)],
    ["Pull request", /^(#|http)/.test(text) && linksPullRequest(services, text)],
  ] as const;
  for (const listing of listings) {
    const label = tests.find(([, test]) => test && test(listing))?.[0];
    if (label) matches.set(listing, { label, snippet, ranges: [[0, snippet.length]] });
  }
  return matches;
}
