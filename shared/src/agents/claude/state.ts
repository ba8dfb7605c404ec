import type { Todo } from "../../api";
import type { Facts, MessageEntry } from "../entries";
import type { RecordContext, Source } from "../format";
import type { Linking } from "../links";

export interface ClaudeSource extends Source {
  /** `projects/<project>/<session id>`, which may not exist. */
  sessionFolder: string;
  subagentId?: string;
  /** The subagents that have a file of their own. */
  filedSubagents?: string[];
}

/** A tool call that awaits its result. */
export interface Call {
  id: string;
  messageId: string;
  tool: string;
  links?: Linking;
  /** The digest of the plan that it put to the user. */
  plan?: string;
  /** It starts a subagent, whose first prompt has this digest. */
  task?: { prompt: string; agentType: string; description?: string };
}

/** Something typed while the agent worked, of which no record of the conversation has been met yet. */
export interface Queued {
  text: string;
  at?: number;
  line?: number;
  /** "absorbed" is handed to the agent within its turn, and "next" is about to begin a turn. */
  stage: "waiting" | "absorbed" | "next";
}

export interface State {
  facts: Facts;
  titles: { custom?: string; ai?: string; summary?: string };
  /** Summaries whose leaf has not been met. */
  summaries: { leaf: string; file: string; locator?: string }[];
  /** The latest prompts and typed commands, each with a digest of its parent. */
  turns: [parent: string, messageId: string][];
  calls: Call[];
  /** Claude Code 1.0 writes subagents into the session's file, told apart only by their chains. */
  sidechains: [record: string, subagentId: string][];
  warmups: string[];
  /** Subagents that were read from `progress` records. */
  relayed: string[];
  queue: Queued[];
  /** Taken back into the input box, and perhaps about to be sent again. */
  withdrawn: Queued[];
  betweenCount: number;
  /** The queue was shown as it stood at the end of the file. */
  showedQueue: boolean | undefined;
  tasks: (Todo & { id: string })[];
  worktree: { path: string; mainCheckout: string } | undefined;
  taskCount: number;
  /** Of records without a uuid. */
  unnamedCount: number;
  promptCount: number;
  firstPromptId: string | undefined;
  lastPromptAt: number | undefined;
  lastTypedId: string | undefined;
  lastReplyId: string | undefined;
  /** The latest record of the main conversation. */
  lastId: string | undefined;
  latestAt: number | undefined;
  /** Records up to this time are being written a second time. */
  replayedUntil: number | undefined;
  /** A model was chosen with `[1m]`. */
  wideWindow: boolean | undefined;
}

/** Every field is there from the start. V8 compiles a function again for each new shape that it meets. */
export function startState(): State {
  return {
    facts: {
      cwd: undefined,
      mainCheckout: undefined,
      lastCwd: undefined,
      branch: undefined,
      version: undefined,
      createdAt: undefined,
      forkedFrom: undefined,
      continuedIn: undefined,
      startedIn: undefined,
      scripted: undefined,
      context: undefined,
      title: undefined,
      archived: undefined,
    },
    titles: {},
    summaries: [],
    turns: [],
    calls: [],
    sidechains: [],
    warmups: [],
    relayed: [],
    queue: [],
    withdrawn: [],
    betweenCount: 0,
    tasks: [],
    taskCount: 0,
    unnamedCount: 0,
    promptCount: 0,
    showedQueue: undefined,
    worktree: undefined,
    firstPromptId: undefined,
    lastPromptAt: undefined,
    lastTypedId: undefined,
    lastReplyId: undefined,
    lastId: undefined,
    latestAt: undefined,
    replayedUntil: undefined,
    wideWindow: undefined,
  };
}

/** The reading of one record of the conversation. */
export interface Step extends RecordContext<State, ClaudeSource> {
  /** The id of the record's first message. */
  id: string;
  /** Shared by the record and its copies in forks. */
  origin: string;
  common: Pick<MessageEntry, "at" | "subagentId" | "inherited">;
}

type Said = Pick<MessageEntry, "role" | "kind" | "text" | "tool" | "failed" | "form" | "callId" | "edits">;

/** Adds the message of a record's block, unless it is empty, and returns its id. */
export function say(step: Step, block: number | string, said: Said): string {
  const { role, kind, form, text, tool, failed, callId, edits } = said;
  const suffix = block === 0 ? "" : `:${block}`;
  const id = step.id + suffix;
  if (!/\S/.test(text)) return id;
  const { at, subagentId, inherited } = step.common;
  const origin = kind === "text" && !subagentId ? step.origin + suffix : undefined;
  const locator = kind === "text" || kind === "command" || form ? undefined : step.locate(text);
  // Spelled out, since spreading objects of many shapes takes longer than the rest of a record's reading.
  step.add({
    type: "message",
    id,
    role,
    kind,
    form,
    text,
    tool,
    failed,
    callId,
    edits,
    at,
    origin,
    inherited,
    subagentId,
    locator,
    line: undefined,
  });
  return id;
}

/** Adds what the user typed. Even in reply to a subagent it is part of the conversation, where its place there is known. */
export function sayTyped(step: Step, block: number, text: string, callId?: string): void {
  const { state, source, common } = step;
  if (source.subagentId) return void say(step, block, { role: "user", kind: "text", text, callId });
  if (common.subagentId) return sayBetween(state, step.add, { kind: "text", text, at: common.at });
  say(step, block, { role: "user", kind: "text", text, callId });
  state.lastPromptAt = common.at;
}

/** Adds words of the user's that no record of the main conversation holds. They are named after the one that they follow. */
export function sayBetween(
  state: State,
  add: Step["add"],
  said: Pick<MessageEntry, "kind" | "text" | "at" | "line" | "rewound">,
): void {
  const id = `${state.lastId ?? "start"}:typed${++state.betweenCount}`;
  add({ type: "message", id, role: "user", ...said });
  if (!said.rewound) state.lastPromptAt = said.at ?? state.lastPromptAt;
}

/** The uuid of the record that a message of the main conversation came from. */
export function uuidOf(messageId: string): string {
  return messageId.replace(/:[a-z]*\d+$/, "");
}
