import {
  describeTie,
  NO_THREAD,
  plural,
  sharedFacts,
  speakerOf,
  THREAD_TITLE,
  threadSections,
  timeAgo,
  type Action,
  type Hit,
  type HitsRequest,
  type Session,
} from "@leftoff/shared";
import type { App } from "../app";
import { openTranscript } from "../reader/readers";
import { remoteWindowRows } from "../tools/machines";
import { inSection } from "../ui/options";
import { showList } from "../ui/list";
import { Picker } from "../ui/picker";
import { noteRow, type Row } from "../ui/rows";
import { showDetails } from "./details";
import { showGitState } from "./git-state";
import { hitIcon } from "./icons";
import { actionRow, type Origin } from "./perform";
import { sessionRow } from "./row";

/** A session, and how the user came to it. */
export interface Target {
  session: Session;
  hit?: Hit;
  hitCount?: number;
  search?: Omit<HitsRequest, "session">;
  /** The line of a file that the hit wrote. */
  blamedLine?: { text: string; number: number };
}

const HITS_PER_PAGE = 20;

const GROUP_TITLES: Record<Action["group"], string> = {
  main: "",
  continue: "Continue",
  export: "Export",
  marks: "Marks",
  copy: "Copy",
  open: "Open",
  danger: "Remove",
};

/** Actions after which the menu has nothing more to offer. */
const LEAVES_MENU = ["archive", "forget", "mark-done", "unmark-done"];

/** The main actions, the rows in `views`, then the other actions by group. */
export function menuRows(app: App, picker: Picker, actions: Action[], views: Row[]): Row[] {
  const origin: Origin = {
    picker,
    after(request, effect) {
      if (effect.kind === "copy") picker.close();
      else if (LEAVES_MENU.includes(request.type)) picker.back();
      else picker.reload();
    },
  };
  return Object.entries(GROUP_TITLES).flatMap(([group, title]) => {
    const rows = actions.filter((action) => action.group === group).map((action) => actionRow(app, action, origin));
    return group === "main" ? [...rows, ...inSection("Explore", views)] : inSection(title, rows);
  });
}

export function viewRows(app: App, picker: Picker, target: Target): Row[] {
  const { session, hit, hitCount = 0, search } = target;
  const row = (icon: string, label: string, run: () => unknown, note?: string): Row => {
    return { key: label, icon, label, description: [note], run };
  };
  return [
    row("info", "Show Details", () => showDetails(app, session, picker)),
    row(
      "book",
      hit ? "Read Transcript at This Hit" : "Read Transcript",
      () => openTranscript(app, target),
      hit?.snippet,
    ),
    ...(search && hitCount > 1
      ? [row("list-unordered", "More Hits", () => showHits(app, session, search, picker), plural(hitCount, "hit"))]
      : []),
    row("source-control", "Git State", () => showGitState(app, session, picker), session.branch ?? undefined),
    row("references", THREAD_TITLE, () => showThread(app, session, picker)),
  ];
}

export function showSessionMenu(app: App, target: Target, parent?: Picker): void {
  const { session, hit, search } = target;
  const placeholder = [session.agentName, session.project, session.branch, timeAgo(session.lastActiveAt)];
  showList({ title: session.title, placeholder: placeholder.filter(Boolean).join(" · "), parent }, async (picker) => {
    const [current, actions] = await Promise.all([
      app.engine.session(session),
      app.engine.actions({ session, messageId: hit?.messageId, query: search?.query }),
    ]);
    picker.title = current.title;
    return menuRows(app, picker, actions, [
      ...(await remoteWindowRows(app, current)),
      ...viewRows(app, picker, { ...target, session: current }),
    ]);
  });
}

function showHits(app: App, session: Session, search: NonNullable<Target["search"]>, parent: Picker): void {
  const hits: Hit[] = [];
  const hitRow = (hit: Hit): Row => ({
    key: `${hit.subagentId}:${hit.messageId}`,
    icon: hitIcon(hit),
    label: speakerOf(hit, session.agentName),
    description: [hit.at && timeAgo(hit.at), hit.repeats ? `${hit.repeats} times` : null],
    detail: hit.snippet,
    buttons: [
      { icon: "ellipsis", tooltip: "More Actions", run: () => showSessionMenu(app, { session, hit, search }, picker) },
    ],
    run: () => openTranscript(app, { session, hit, search }),
  });
  const loadMore = async (): Promise<void> => {
    const offset = hits.length;
    const page = await app.engine.hits({ ...search, session, offset, limit: HITS_PER_PAGE });
    hits.splice(offset, Infinity, ...page.hits);
    const more = { key: "more", icon: "fold-down", label: `Newest ${hits.length} of ${plural(page.total, "hit")}` };
    const rows = hits.map(hitRow);
    if (hits.length < page.total) rows.push({ ...more, description: ["Load more"], run: loadMore });
    picker.setRows(rows, rows[offset]?.key);
  };
  const picker: Picker = new Picker({
    title: `Hits in ${session.title}`,
    placeholder: "Choose a hit to read the transcript there",
    parent,
    load: () => hits.length || loadMore(),
  });
  picker.show();
}

function showThread(app: App, session: Session, parent: Picker): void {
  showList({ title: THREAD_TITLE, placeholder: `Before and after ${session.title}`, parent }, async (picker) => {
    const { related } = await app.engine.details({ session });
    const shared = sharedFacts([session, ...related.map((entry) => entry.session)]);
    const rows = threadSections(related).flatMap(({ title, entries }) =>
      entries.map((entry): Row => ({
        ...sessionRow(app, { ...entry.session, section: title }, { picker, shared }),
        detail: describeTie(entry),
        run: () => showSessionMenu(app, { session: entry.session }, picker),
      })),
    );
    return rows.length ? rows : [noteRow(NO_THREAD)];
  });
}
