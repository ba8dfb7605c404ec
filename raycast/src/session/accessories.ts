import {
  contextLevel,
  dateAndTime,
  describeContext,
  type Hit,
  oneLine,
  plural,
  type PullRequest,
} from "@leftoff/shared";
import { type Session, STATE_TITLES, stateOf, timeAgo, truncate } from "@leftoff/shared";
import { Color, Icon, type List } from "@raycast/api";
import { CONTEXT_COLORS, stateIcon } from "../host/icons";

type Accessory = List.Item.Accessory;
type Maybe = Accessory | false | null | undefined | "" | 0;

/** A session in a list, which may be a search result. */
export type Row = Session & { hit?: Hit; hitCount?: number; shownAt?: string };

const MOST_TAGS = 2;

export function present(accessories: Maybe[]): Accessory[] {
  return accessories.filter((accessory): accessory is Accessory => Boolean(accessory));
}

export function stateAccessory(session: Session | undefined): Maybe {
  const state = session && stateOf(session);
  return state && { icon: stateIcon(state), tooltip: STATE_TITLES[state] };
}

/** A row is about 100 characters wide, so the branch loses its prefix, and more of its name beside a subtitle. */
export function placeAccessory(
  project: string,
  branch: string | null,
  folder: string | null,
  tight = false,
): Accessory {
  const names = [project, branch?.split("/").at(-1)].flatMap((name) =>
    name ? [truncate(oneLine(name), tight ? 15 : 22)] : [],
  );
  return { text: names.join(" · "), tooltip: oneLine([folder ?? project, branch].filter(Boolean).join(" on ")) };
}

export function timeAccessory(at: string | null, meaning: string): Maybe {
  return at && { text: timeAgo(at).replace(" ago", "").replace("just ", ""), tooltip: `${meaning} ${dateAndTime(at)}` };
}

export function pullRequestColor({ state, draft, review, checks }: PullRequest): Color {
  if (state !== "open") return state === "merged" ? Color.Purple : Color.SecondaryText;
  if (checks?.failing || review === "changes-requested") return Color.Red;
  return draft ? Color.SecondaryText : review === "approved" ? Color.Green : Color.Yellow;
}

/** Beside the detail pane there is room only for the state, the pin and the time. */
export function sessionAccessories(row: Row, narrow: boolean): Accessory[] {
  const { hit, hitCount = 0, context, tags, pullRequest } = row;
  const level = contextLevel(row.contextPercent);
  const pin = row.pinned && { icon: Icon.Tack, tooltip: "Pinned" };
  const time = timeAccessory(row.shownAt ?? row.lastActiveAt, hit ? "Newest hit" : "Last active");
  if (narrow) return present([stateAccessory(row), pin, time]);

  const allTags = `Tags: ${tags.join(", ")}`;
  return present([
    stateAccessory(row),
    pin,
    row.archived && { icon: Icon.Tray, tooltip: "Archived" },
    row.kept && { icon: Icon.Box, tooltip: `Kept copy: ${row.agentName} has deleted this session` },
    ...tags.slice(0, MOST_TAGS).map((tag) => ({ tag: truncate(tag, 14), tooltip: allTags })),
    tags.length > MOST_TAGS && { tag: `+${tags.length - MOST_TAGS}`, tooltip: allTags },
    pullRequest && {
      tag: { value: `#${pullRequest.number}`, color: Color.Blue },
      tooltip: `Pull request ${pullRequest.url}`,
    },
    hit?.subagent && { icon: Icon.TwoPeople, tooltip: `Found in a subagent: ${oneLine(hit.subagent)}` },
    hitCount > 1 && { icon: Icon.MagnifyingGlass, text: String(hitCount), tooltip: plural(hitCount, "hit") },
    level &&
      context && {
        tag: { value: `${context.percent}%`, color: CONTEXT_COLORS[level] },
        tooltip: `Context ${describeContext(context, row.compactions)}`,
      },
    placeAccessory(row.project, row.branch, row.cwd, Boolean(hit)),
    time,
  ]);
}
