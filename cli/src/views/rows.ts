import { contextLevel, describeTag, plural, speakerOf, splitByRanges, stateOf } from "@leftoff/shared";
import { describeMissing, fromMatch, rowFacts, sharedFacts, shortBranch } from "@leftoff/shared";
import type { Range, SearchRequest, SearchResult, Session, SessionRow, SessionState, Snippet } from "@leftoff/shared";
import { clip, joined, type Line, type Span, spread, table, widthOf } from "../terminal/line";
import {
  accent,
  bad,
  bold,
  branch,
  caution,
  dim,
  good,
  heading,
  isMatch,
  match,
  note,
  plain,
  type Style,
} from "../terminal/style";

/** Each state has its own shape, for terminals without colour. */
const DOTS: Record<SessionState, Span> = {
  waiting: caution("◆"),
  running: good("●"),
  unread: note("◉"),
  idle: dim("○"),
};

const NAME_WIDTH = 20;
const TITLE_WIDTH = { wanted: 64, least: 28 };
/** What a snippet keeps for itself, however long its speaker's name. */
const LEAST_SNIPPET_WIDTH = 30;
const AFTER_MATCH_WIDTH = 10;
const LONG_QUERY_WORDS = 3;

export function describeNoMatch({ query, regex, match }: SearchRequest, result: SearchResult): string {
  const isLong = match === "all" && !regex && query.trim().split(/\s+/).length >= LONG_QUERY_WORDS;
  const isHidden = result.archivedCount + result.elsewhereCount > 0;
  return isLong && !isHidden && !result.partial
    ? "No session matches all of that. Leave out --match all to see near matches."
    : "No session matches.";
}

export function dot(session: Session | undefined): Span {
  const state = session && stateOf(session);
  return state ? DOTS[state] : plain(" ");
}

export function highlighted(text: string, ranges: Range[] | undefined, style: Style = plain): Line {
  return splitByRanges(text, ranges).map((piece) => (piece.match ? match : style)(piece.text));
}

/** The first of the lines that have the most different matches, or -1. */
export function bestMatchLine(lines: Line[]): number {
  const counts = lines.map((line) => new Set(line.filter(isMatch).map(({ text }) => text.toLowerCase())).size);
  return counts.indexOf(counts.reduce((most, count) => Math.max(most, count), 1));
}

/** The start of each id, long enough to tell it from the others. A version 7 UUID starts with a time. */
export function shortIds(ids: string[]): string[] {
  const sorted = [...new Set(ids)].sort();
  const neighbours = new Map(sorted.map((id, index) => [id, [sorted[index - 1], sorted[index + 1]]]));
  return ids.map((id) => {
    const version = /^[\da-f]{8}-[\da-f]{4}-(\d)/.exec(id)?.[1];
    const lengths = !version ? [] : version === "7" ? [13, 18] : [8, 13, 18];
    const prefixes = lengths.map((length) => id.slice(0, length));
    return prefixes.find((prefix) => !neighbours.get(id)?.some((other) => other?.startsWith(prefix))) ?? id;
  });
}

function badges(session: SessionRow): Line {
  const missing = describeMissing(session);
  const level = contextLevel(session.contextPercent);
  return [
    session.machine && note(`@${session.machine}`),
    missing && caution(missing),
    session.pinned && caution("★"),
    ...session.tags.map((tag) => accent(describeTag(tag))),
    level && (level === "red" ? bad : caution)(`${session.contextPercent}% full`),
    session.archived && dim("archived"),
    session.scripted && dim("scripted"),
    session.kept && dim("kept"),
  ];
}

/** Where `width` is short, the speaker and the words that lead up to the match give way to it. */
export function matchLine(source: string, { snippet, ranges }: Snippet, width = Infinity): Line {
  const name = clip([dim(source)], width - LEAST_SNIPPET_WIDTH - 2);
  const speaker = widthOf(name) > 2 ? [...name, dim(": ")] : [];
  const room = width - widthOf(speaker);
  const whole = { text: snippet, ranges };
  const fits = ({ text, ranges }: typeof whole): boolean =>
    widthOf([text]) <= room || widthOf([text.slice(0, ranges.at(-1)?.[1] ?? 0)]) + AFTER_MATCH_WIDTH <= room;
  let shown = whole;
  for (let lead = ranges[0]?.[0] ?? 0; lead >= 0 && !fits(shown); lead--) shown = fromMatch(whole, lead);
  return [...speaker, ...highlighted(shown.text, shown.ranges)];
}

type Shared = ReturnType<typeof sharedFacts>;

/** "shop · Codex", for saying once what the rows leave out. */
export function describeShared(rows: Session[]): string {
  return Object.values(sharedFacts(rows)).filter(Boolean).join(" · ");
}

/** The columns on the right. As the terminal narrows they go, the least useful first, and the date stays. */
function factColumns(rows: SessionRow[], width: number, shared: Shared): Line[] {
  const facts = rows.map((row): Line[] => {
    const { project, agent = "", when } = rowFacts(row, shared);
    return [
      clip([project], NAME_WIDTH),
      clip([dim(agent)], NAME_WIDTH),
      [dim(when)],
      [dim(plural(row.messageCount, "msg"))],
    ];
  });
  // In a pipe the titles keep their own lengths, so padding would line nothing up.
  if (width === Infinity) return facts.map((cells) => joined(cells.flat(), "  "));
  const only = (...columns: number[]): Line[] =>
    table(
      facts.map((cells) => cells.map((line, column) => (columns.includes(column) ? line : []))),
      [2, 3],
    );
  const leaves = (room: number) => (lines: Line[]) => widthOf(lines[0] ?? []) + room <= width;
  const wanted =
    Math.min(TITLE_WIDTH.wanted, Math.max(...rows.map((row) => widthOf([row.title, "  ", ...badges(row)])))) + 4;
  const roomy = [only(0, 1, 2, 3), only(0, 1, 2)].find(leaves(wanted));
  return roomy ?? [only(0, 2)].find(leaves(TITLE_WIDTH.least)) ?? only(2);
}

interface RowOptions {
  width: number;
  /** Without ids, as in the picker, the branch leads the second line. */
  withIds?: boolean;
  selected?: SessionRow;
  /** What every row of the whole list has, and so none shows. */
  shared?: Shared;
}

/** Two lines for each session: its title and facts, then its branch and best hit. */
export function sessionRows(rows: SessionRow[], { width, withIds, selected, shared = {} }: RowOptions): Line[][] {
  const facts = factColumns(rows, width, shared);
  const ids = withIds ? shortIds(rows.map((row) => row.id)) : [];
  return rows.map((row, index) => {
    const title = highlighted(row.title, row.titleRanges, row === selected ? heading : bold);
    const marks = joined(badges(row), " ");
    const right = facts[index] ?? [];
    // Tags get up to half of the room, so that a long title does not push them out of sight.
    const room = width - widthOf(right) - 4;
    const titleWidth = marks.length > 0 ? Math.max(Math.ceil(room / 2), room - widthOf(marks) - 2) : room;
    const count = row.hitCount > 1 && width > 80 && dim(plural(row.hitCount, "hit"));
    const found = row.hit ?? row.foundBy;
    const source = row.hit ? speakerOf(row.hit, row.agentName) : (row.foundBy?.label ?? "");
    const place: Line = [
      "  ",
      withIds && dim(`${ids[index]}  `),
      ...(row.branch && row.foundBy?.label !== "Branch"
        ? [branch(shortBranch(row.branch, Math.max(2, Math.floor(found ? width / 4 : width - 12)))), "  "]
        : []),
    ];
    const hit = found ? matchLine(source, found, width - widthOf([...place, count, count && "  "])) : [];
    return [
      spread([dot(row), " ", ...clip(title, titleWidth), ...(marks.length > 0 ? ["  ", ...marks] : [])], right, width),
      spread([...place, ...hit], [count], width),
    ];
  });
}

/** The title of the section that starts at this row, if one does. */
export function sectionStart(rows: SessionRow[], index: number): string | undefined {
  const section = rows[index]?.section;
  return section && section !== rows[index - 1]?.section ? section : undefined;
}

export function sessionList(rows: SessionRow[], width: number): Line[] {
  const hasHits = rows.some((row) => row.hit ?? row.foundBy);
  // A single row repeats nothing, and keeps its facts.
  const shared = rows.length > 1 ? sharedFacts(rows) : {};
  const list = sessionRows(rows, { width, withIds: true, shared }).flatMap((lines, index) => {
    const section = sectionStart(rows, index);
    const gap: Line[] = index > 0 && (section || hasHits) ? [[]] : [];
    return [...gap, ...(section ? [[heading(section)]] : []), ...lines];
  });
  return shared.project || shared.agent ? [[dim(describeShared(rows))], ...list] : list;
}
