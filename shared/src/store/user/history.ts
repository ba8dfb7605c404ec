import type { Query } from "../../api";
import { LIMITS } from "../../base/limits";
import type { UserData } from "./user-data";

const REMEMBERED = 20;
const STORED_AT = ["history", "searches"] as const;

export function recentSearches(user: UserData): Query[] {
  return user.shelf<Query[]>(STORED_AT[0]).get(STORED_AT[1]) ?? [];
}

export function rememberSearch(user: UserData, { query, exact, matchCase, wholeWord, regex }: Query): void {
  if (!query.trim() || query.length > LIMITS.queryLength) return;
  const switches = Object.entries({ exact, matchCase, wholeWord, regex }).filter(([, on]) => on);
  const others = recentSearches(user).filter((other) => other.query.trim() !== query.trim());
  user.note(...STORED_AT, [{ query, ...Object.fromEntries(switches) }, ...others].slice(0, REMEMBERED));
}
