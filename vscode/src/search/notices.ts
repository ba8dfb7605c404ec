import {
  describeCorrection,
  describeNoHistory,
  describeProgress,
  describeTotal,
  PARTIAL_NOTICE,
  plural,
  type Engine,
  type IndexStatus,
  type SearchResult,
} from "@leftoff/shared";
import { noteRow, type Row } from "../ui/rows";

/** The ways on from a list that does not hold what the user wants. */
export interface WaysOn {
  loadMore(): void;
  keepSearching(): void;
  widen(): void;
  includeArchived(): void;
  /** Set only when a filter is on. */
  clearFilters?(): void;
}

/** The rows beneath the sessions. */
export function noticeRows(result: SearchResult, status: IndexStatus | undefined, ways: WaysOn): Row[] {
  const { sessions, total, counted, corrected, elsewhereCount, archivedCount } = result;
  const row = (key: string, icon: string, label: string, hint: string, run: () => void): Row => {
    return { key, icon, label, description: [hint], run };
  };
  const isEmpty = sessions.length === 0;
  const rows = [
    (sessions.length < total || !counted) &&
      row("more", "fold-down", describeTotal(result, sessions.length), "Load more", ways.loadMore),
    result.partial && {
      ...row("partial", "debug-continue", "Keep Searching", "", ways.keepSearching),
      detail: PARTIAL_NOTICE,
    },
    elsewhereCount > 0 &&
      row(
        "elsewhere",
        "globe",
        `${plural(elsewhereCount, "session")} in other projects`,
        "Search all projects",
        ways.widen,
      ),
    archivedCount > 0 &&
      row("archived", "archive", plural(archivedCount, "archived session"), "Include archived", ways.includeArchived),
    isEmpty &&
      ways.clearFilters &&
      row("filters", "clear-all", "Nothing matches these filters", "Clear filters", ways.clearFilters),
    corrected && noteRow(describeCorrection(corrected)),
    isEmpty &&
      status?.indexing && {
        ...noteRow(status.progress ? describeProgress(status.progress) : "Indexing", "sync"),
        key: "indexing",
      },
  ].filter((candidate) => typeof candidate === "object");
  return isEmpty && !rows.length ? [noteRow("No sessions match")] : rows;
}

export async function noHistoryRows(engine: Engine): Promise<Row[]> {
  return describeNoHistory(await engine.agents())
    .split("\n")
    .map((line, index) => noteRow(line, index ? "blank" : "info"));
}
