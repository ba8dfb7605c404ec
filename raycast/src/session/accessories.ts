import {
  fromMatch,
  contextLevel,
  dateAndTime,
  describeContext,
  describeMissing,
  describeSeen,
  type Hit,
  oneLine,
  plural,
  type PullRequest,
} from "@leftoff/shared";
import {
  rowFacts,
  type RowFacts,
  type Session,
  type SessionRow,
  shortBranch,
  STATE_TITLES,
  stateOf,
  timeAgo,
  truncate,
} from "@leftoff/shared";
import { Color, Icon, type List } from "@raycast/api";
import { CONTEXT_COLORS, stateIcon } from "../host/icons";

type Accessory = List.Item.Accessory;
type Maybe = Accessory | false | null | undefined | "" | 0;

/** A session in a list, which may be a search result. */
export type Row = Session &
  Partial<Pick<SessionRow, "hit" | "foundBy" | "hitCount" | "shownAt" | "missing" | "byMeaning">>;

const MOST_TAGS = 2;
const NAME_LENGTH = 18;
/** Each end by itself, since a snippet may hold only one. */
const BOLD_MARK = /(?<=^|[\s(…])\*\*(?=[\p{L}\d`"])|(?<=[\p{L}\d`".:?!)])\*\*(?=[\s:,.)…]|$)/gu;

export function present(accessories: Maybe[]): Accessory[] {
  return accessories.filter((accessory): accessory is Accessory => Boolean(accessory));
}

/** A snippet from near its match. A row shows no Markdown, so the stars of bold prose would pass for the match's marks. */
export function rowSnippet({ snippet, ranges, kind }: Hit, lead: number): string {
  const { text } = fromMatch({ text: snippet, ranges }, lead);
  return kind === "text" || kind === "thinking" ? text.replace(BOLD_MARK, "") : text;
}

export function stateAccessory(session: Session | undefined): Maybe {
  const state = session && stateOf(session);
  return state && { icon: stateIcon(state), tooltip: STATE_TITLES[state] };
}

/** The branch loses its prefix. */
export function placeAccessory(project: string, branch: string | null, folder: string | null): Accessory {
  const names = [project, branch?.split("/").at(-1)].flatMap((name) =>
    name ? [truncate(oneLine(name), NAME_LENGTH)] : [],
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

/** In characters, with the gap that follows each. */
export function widthOf(accessories: Accessory[]): number {
  return accessories.reduce((sum, accessory) => {
    const label = "tag" in accessory ? accessory.tag : "text" in accessory ? accessory.text : "";
    const text = label && typeof label === "object" && "value" in label ? label.value : label;
    return sum + (typeof text === "string" ? text.length : 0) + (accessory.icon ? 3 : 0) + 1;
  }, 0);
}

interface RowRoom {
  /** What every row of the list has, and so none shows. */
  shared?: Pick<RowFacts, "project">;
  /** In characters. The branch, the time and the user's own marks stay even when they do not fit. */
  width: number;
  /** Beside the detail pane, which has the rest. */
  narrow: boolean;
}

export function sessionAccessories(row: Row, { shared, width, narrow }: RowRoom): Accessory[] {
  const { hit, hitCount = 0, context, tags, pullRequest } = row;
  const { project, branch, missing } = rowFacts(row, shared);
  const level = contextLevel(row.contextPercent);
  const pin = row.pinned && { icon: Icon.Tack, tooltip: "Pinned" };
  const time = timeAccessory(row.shownAt ?? row.lastActiveAt, hit ? "Newest hit" : "Last active");
  const lacks = missing && {
    tag: { value: missing, color: Color.Orange },
    tooltip: `A near match, ${describeMissing(row, Infinity)}`,
  };
  const machine = row.machine && {
    icon: Icon.Monitor,
    text: narrow ? undefined : truncate(row.machine, NAME_LENGTH),
    tooltip: `On ${row.machine}, ${describeSeen(row.machineSeenAt)}`,
  };
  if (narrow)
    return present([
      machine,
      stateAccessory(row),
      pin,
      lacks && { icon: Icon.MinusCircle, tooltip: lacks.tooltip },
      time,
    ]);

  const allTags = `Tags: ${tags.join(", ")}`;
  const place = oneLine([row.cwd ?? row.project, branch].filter(Boolean).join(" on "));
  const link = pullRequest && {
    tag: { value: `#${pullRequest.number}`, color: Color.Blue },
    tooltip: `Pull request ${pullRequest.url}`,
  };
  const hits = hitCount > 1 && { icon: Icon.MagnifyingGlass, text: String(hitCount), tooltip: plural(hitCount, "hit") };
  const fill = level &&
    context && {
      tag: { value: `${context.percent}%`, color: CONTEXT_COLORS[level] },
      tooltip: `Context ${describeContext(context, row.compactions)}`,
    };
  const projectName = project && { text: truncate(oneLine(project), NAME_LENGTH), tooltip: place };
  let accessories = present([
    lacks,
    stateAccessory(row),
    pin,
    row.archived && { icon: Icon.Tray, tooltip: "Archived" },
    row.kept && { icon: Icon.Box, tooltip: `Kept copy: ${row.agentName} has deleted this session` },
    ...tags.slice(0, MOST_TAGS).map((tag) => ({ tag: truncate(tag, 14), tooltip: allTags })),
    tags.length > MOST_TAGS && { tag: `+${tags.length - MOST_TAGS}`, tooltip: allTags },
    link,
    hit?.subagent && { icon: Icon.TwoPeople, tooltip: `Found in a subagent: ${oneLine(hit.subagent)}` },
    hits,
    fill,
    machine,
    projectName,
    branch && { text: shortBranch(oneLine(branch), NAME_LENGTH), tooltip: place },
    time,
  ]);
  for (const spare of [fill, link, hits, branch && projectName]) {
    if (widthOf(accessories) > width) accessories = accessories.filter((accessory) => accessory !== spare);
  }
  return accessories;
}
