/** The messages that the index holds under some tokens, in the conversation or in thinking and tool text. */
import { MARKERS } from "../../base/words";
import { INDEXED_PREFIX_LENGTH, type TextTable } from "../../index/file";
import { everyRow, rowsInPeriod, startOfLast } from "../../index/reading/select-rows";
import { fewRowsMatching, keysMatching, rowsMatching, rowsMatchingIn, tokensPresent } from "../../index/reading/tokens";
import { bySession, countBelow, mapRows, NO_ROWS, type Rows, type RowsBySession } from "../../index/row-lists";
import { isPromptRow, mainRows, subagentRows } from "../../index/rows";
import { expressionOf, leavesOf, type TokenQuery } from "../../index/token-query";
import { cached } from "../cache";
import type { SearchContext } from "../context";
import { narrowsRows, searchesTable } from "../query/scope";

/** A term in more messages than this says little and costs the most, so it is looked up only in the sessions that need it. */
export const COMMON = 30_000;
/** Past this many sessions, reading all of a common term's messages is quicker than looking each session up. */
const MAX_LOOKUPS = 400;
/** About what that many sessions' rows take. */
const LOOKUPS_BYTES = 200_000;
const TOOL_KINDS = ["thinking", "tool-input", "tool-output"] as const;

export function countRows(found: RowsBySession): number {
  let count = 0;
  for (const rows of found.values()) count += rows.length;
  return count;
}

const bytesOf = (found: RowsBySession | undefined): number => (found ? 8 * countRows(found) + 130 * found.size : 0);

/** FTS5 gathers all the messages of such a prefix, however few of them are asked for. */
export function hasSlowPrefix(table: TextTable, query: TokenQuery): boolean {
  const isIndexed = (token: string): boolean =>
    table === "chat" && token.length > 1 && token.length <= INDEXED_PREFIX_LENGTH;
  return leavesOf(query).some((leaf) => "token" in leaf && leaf.prefix && !isIndexed(leaf.token));
}

/** Each alternative slows FTS5 down, and most of a word's forms are in no message. */
function withoutAbsentForms({ index }: SearchContext, table: TextTable, query: TokenQuery): TokenQuery {
  if (!("any" in query) || query.any.length < 3) return query;
  const tokens = query.any.flatMap((part) => ("token" in part && !part.prefix ? part.token : []));
  const present = new Set(tokensPresent(index, table, tokens));
  return {
    any: query.any.filter((part, at) => at === 0 || !("token" in part) || part.prefix || present.has(part.token)),
  };
}

function expressionFor(context: SearchContext, table: TextTable, query: TokenQuery): string {
  const expression = cached(context.catalog, `forms ${table} ${JSON.stringify(query)}`, () =>
    expressionOf(withoutAbsentForms(context, table, query)),
  );
  const unwanted = table === "tools" ? TOOL_KINDS.filter((kind) => !context.scope.kinds.includes(kind)) : [];
  return [expression, ...unwanted.map((kind) => `"${MARKERS[kind]}"`)].join(" NOT ");
}

function withinScope({ index, catalog, scope }: SearchContext, key: number, all: Rows): Rows {
  const listing = catalog.byKey.get(key);
  if (!listing || listing.lastActiveAtMs < scope.sinceMs || listing.startedAtMs >= scope.untilMs) return NO_ROWS;
  let rows = all;
  if (scope.roles.length === 1) rows = rows.filter((row) => isPromptRow(row) === (scope.roles[0] === "user"));
  // A subagent's messages are not among the session's final ones.
  if (!scope.subagents || scope.last) rows = rows.subarray(0, countBelow(rows, subagentRows(key)[0]));
  if (scope.last) rows = rows.subarray(countBelow(rows, startOfLast(index, key, scope.last)));
  if (scope.notLast) {
    const [start, end] = [startOfLast(index, key, scope.notLast), mainRows(key)[1]];
    rows = rows.filter((row) => row < start || row > end);
  }
  const isWithinPeriod = listing.startedAtMs >= scope.sinceMs && listing.lastActiveAtMs < scope.untilMs;
  return isWithinPeriod ? rows : rowsInPeriod(index, rows, scope.sinceMs, scope.untilMs);
}

function inScope(context: SearchContext, found: RowsBySession): RowsBySession {
  return narrowsRows(context.scope) ? mapRows(found, (rows, key) => withinScope(context, key, rows)) : found;
}

function allMatching({ index, catalog }: SearchContext, table: TextTable, expression: string): RowsBySession {
  return cached(
    catalog,
    `all ${table} ${expression}`,
    () => bySession(rowsMatching(index, table, expression)),
    bytesOf,
  );
}

/** In every session. Undefined if the tokens are common. */
export function uncommonMessages(
  context: SearchContext,
  table: TextTable,
  query: TokenQuery,
): RowsBySession | undefined {
  if (!searchesTable(context.scope, table)) return new Map();
  const expression = expressionFor(context, table, query);
  const read = (): RowsBySession | undefined => {
    if (table === "chat" && hasSlowPrefix(table, query)) {
      // Stopping early would save little, and the sessions on the page would then need it gathered again.
      const all = allMatching(context, table, expression);
      return countRows(all) <= COMMON ? all : undefined;
    }
    const rows = fewRowsMatching(context.index, table, expression, COMMON);
    return rows && bySession(rows);
  };
  const found = cached(context.catalog, `few ${table} ${expression}`, read, bytesOf);
  return found && inScope(context, found);
}

/** Has at least these sessions. The next keystroke asks about most of them again, so they are remembered. */
function lookedUp(
  { index, catalog }: SearchContext,
  table: TextTable,
  expression: string,
  keys: number[],
): Map<number, Rows | undefined> {
  const known = cached(
    catalog,
    `some ${table} ${expression}`,
    () => new Map<number, Rows | undefined>(),
    () => LOOKUPS_BYTES,
  );
  if (known.size > MAX_LOOKUPS) known.clear();
  const fresh = keys.filter((key) => !known.has(key));
  const found = bySession(fresh.length ? rowsMatchingIn(index, table, expression, fresh) : NO_ROWS);
  for (const key of fresh) known.set(key, found.get(key));
  return known;
}

export function messagesIn(context: SearchContext, table: TextTable, query: TokenQuery, keys: number[]): RowsBySession {
  if (keys.length === 0 || !searchesTable(context.scope, table)) return new Map();
  const expression = expressionFor(context, table, query);
  const isLookedUp = keys.length <= MAX_LOOKUPS && !hasSlowPrefix(table, query);
  const found = isLookedUp ? lookedUp(context, table, expression, keys) : allMatching(context, table, expression);
  const wanted: RowsBySession = new Map();
  for (const key of keys) {
    const rows = found.get(key);
    if (rows) wanted.set(key, rows);
  }
  return inScope(context, wanted);
}

/** The sessions with such a message, for counting. Undefined where `messagesIn` has to tell, or is as quick. */
export function sessionsHolding(
  context: SearchContext,
  table: TextTable,
  query: TokenQuery,
  keys: number[],
): Set<number> | undefined {
  const { index, catalog, scope } = context;
  if (keys.length <= MAX_LOOKUPS || hasSlowPrefix(table, query) || narrowsRows(scope) || !searchesTable(scope, table))
    return undefined;
  const expression = expressionFor(context, table, query);
  const read = (): Set<number> => new Set(keysMatching(index, table, expression));
  return cached(catalog, `keys ${table} ${expression}`, read, ({ size }) => 30 * size);
}

/** For a term that gives the index nothing to go on. */
export function everyMessage(context: SearchContext, table: TextTable, key: number): Rows {
  return withinScope(context, key, everyRow(context.index, key, table, context.scope.kinds));
}

/** The messages that are Leftoff's own output. */
export function echoesIn(context: SearchContext, table: TextTable): RowsBySession {
  return allMatching(context, table, expressionOf({ token: MARKERS.echo }));
}
