import { BAND_TITLES, STALE_BRANCHES_TITLE, timeAgo, workItemState } from "@leftoff/shared";
import type { Band, StaleBranch, WorkGroup, WorkItem } from "@leftoff/shared";
import { clip, indent, joined, type Line, spread, table, wrap } from "../terminal/line";
import { bad, bold, branch, caution, dim, good, heading, note, type Style } from "../terminal/style";
import { dot, shortIds } from "./rows";
import { section } from "./session";

const BAND_STYLES: Record<Band, Style> = {
  "needs-you": bad,
  "to-finish": caution,
  waiting: note,
  "ready-to-tidy": good,
  idle: dim,
};

function itemLines(item: WorkItem, id: string, groupTitle: string, width: number): Line[] {
  const band = BAND_TITLES[item.band];
  const place = joined([item.project, item.lastActiveAt && dim(timeAgo(item.lastActiveAt))], "  ");
  const state = [band !== groupTitle && band, ...workItemState(item)].filter(Boolean);
  return [
    spread([dot(item.session), " ", bold(item.title)], place, width),
    ...indent([
      clip(joined([dim(id || item.path), item.branch && branch(item.branch)], "  "), width - 2),
      ...wrap([BAND_STYLES[item.band](state.join(" · "))], width - 2),
      // A command to copy is never cut or broken.
      ...(item.cleanUpCommand ? [[dim("$ "), item.cleanUpCommand]] : []),
    ]),
  ];
}

export function workGroup({ title, items }: WorkGroup, width: number): Line[] {
  const ids = shortIds(items.map((item) => item.sessionId ?? ""));
  return [
    [heading(title), dim(`  ${items.length}`)],
    ...items.flatMap((item, index) => itemLines(item, ids[index] ?? "", title, width)),
  ];
}

export function staleBranchLines(branches: StaleBranch[]): Line[] {
  const rows = table(branches.map((stale) => [[stale.project], [branch(stale.branch)], [dim(stale.reason)]]));
  return section(
    STALE_BRANCHES_TITLE,
    branches.flatMap((stale, index) => [rows[index] ?? [], [dim("$ "), stale.cleanUpCommand]]),
  );
}
