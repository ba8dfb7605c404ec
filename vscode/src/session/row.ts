import {
  contextLevel,
  describeFoundBy,
  describeTag,
  fromMatch,
  rowFacts,
  sessionKey,
  shortBranch,
  speakerOf,
  STATE_TITLES,
  stateOf,
  truncate,
  type ActionRequest,
  type Session,
  type SessionRow,
  type sharedFacts,
} from "@leftoff/shared";
import type { App } from "../app";
import type { Picker } from "../ui/picker";
import { type Button, type Part, type Row } from "../ui/rows";
import { sessionIcon } from "./icons";
import { perform } from "./perform";

const BRANCH_LENGTH = 20;
const SPEAKER_LENGTH = 15;
const BEFORE_MATCH_LENGTH = 10;

export function sessionButtons(app: App, session: Session, picker: Picker, query?: string): Button[] {
  const button = (icon: string, tooltip: string, request: ActionRequest): Button => {
    return { icon, tooltip, run: () => perform(app, request, { picker }) };
  };
  return [
    button("play", "Resume Session", { type: "resume", session }),
    button("note", "Copy Hand-over Note", { type: "copy-handover", session, query }),
    session.archived
      ? button("inbox", "Unarchive", { type: "unarchive", session })
      : button("archive", "Archive", { type: "archive", session }),
  ];
}

export function branchPart(branch: string | null | undefined, maxLength = BRANCH_LENGTH): Part {
  return branch && { icon: "git-branch", text: shortBranch(branch, maxLength) };
}

/** The editor cuts a line at its end. So that the match stays in view, no agent or subagent is named. */
function matchText({ hit, foundBy }: Partial<SessionRow>): string | undefined {
  if (!hit) return foundBy && describeFoundBy(foundBy);
  const speaker = hit.subagent ? "Subagent" : truncate(speakerOf(hit, "Agent"), SPEAKER_LENGTH);
  return `${speaker}: ${fromMatch({ text: hit.snippet, ranges: hit.ranges }, BEFORE_MATCH_LENGTH).text}`;
}

interface RowPlace {
  picker: Picker;
  query?: string;
  /** What every row of the list has, and none needs to say. */
  shared?: ReturnType<typeof sharedFacts>;
}

/** The title and date are on the first line, and the branch and hit on the second. The rest takes what room is left. */
export function sessionRow(app: App, session: Session & Partial<SessionRow>, { picker, query, shared }: RowPlace): Row {
  const match = matchText(session);
  const { when, branch, missing, project, agent } = rowFacts(session, shared);
  const state = stateOf(session);
  const machine = session.machine ? `on ${session.machine}` : undefined;
  const others = [
    state && [STATE_TITLES[state], app.terminals.whereIs(session)].filter(Boolean).join(" "),
    contextLevel(session.contextPercent) && { icon: "pie-chart", text: `${session.contextPercent}%` },
    session.tags.map(describeTag).join(" "),
    session.kept && "kept copy",
  ];
  return {
    key: sessionKey(session),
    icon: sessionIcon(session),
    label: session.title,
    beside: [when, machine, missing],
    description: [...others, match && project, match && agent],
    lead: match
      ? [session.foundBy?.label !== "Branch" && branchPart(branch)]
      : [branchPart(branch, 2 * BRANCH_LENGTH), project, agent],
    detail: match,
    section: session.section,
    buttons: sessionButtons(app, session, picker, query),
  };
}
