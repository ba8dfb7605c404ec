import type { Launch, LiveState, Panel } from "../api";
import type { Environment } from "../base/environment";
import type { Entry, Facts, MessageContent } from "./entries";

/** One session as found on disk, before it is read. Plain data. */
export interface Transcript<Detail = unknown> {
  id: string;
  home: string;
  /** Set by the index, for a home of another machine. */
  machine?: string;
  /** The file to show as the raw transcript. */
  path: string;
  /** Changes whenever there is something new to read. */
  stamp: string;
  modifiedAtMs: number;
  sizeBytes: number;
  /** What is recorded outside the transcript, such as a title in a list of names. These win over what is read. */
  facts?: Facts;
  /** Whatever else the reader needs. */
  detail: Detail;
  /** The agent converts these and leaves them behind, so a copy in its newer format takes this one's place. */
  isOldFormat?: boolean;
  /** Other transcripts with this id that hold something which this one lacks. `joinCopies` sets it for files. */
  diverged?: Transcript<Detail>[];
}

export interface Discovery {
  /**
   * A small value read from a file, such as its header, remembered between runs until `stamp` changes.
   * A failed read is counted as a skipped file and gives undefined. `read` is handed the value that it replaces.
   */
  remember<T>(path: string, stamp: string, read: (before?: T) => Promise<T>): Promise<T | undefined>;
  skip(path: string, cause: unknown): void;
  /** `statFile` takes a file that is not wanted as gone. */
  wants?(path: string, modifiedAtMs: number, sizeBytes: number): boolean;
}

export interface Batch {
  /** Drop all that was read from this session before. */
  restart?: boolean;
  entries: Entry[];
  /** Plain data, handed back to `read` to go on after this batch. */
  cursor?: unknown;
  bytesRead: number;
}

export interface LiveSession {
  id: string;
  state: LiveState;
  pid?: number;
}

/** A session about to be resumed or forked. */
export interface Target<Detail = unknown> {
  transcript: Transcript<Detail>;
  facts: Facts;
  cwd: string;
  title: string;
  environment: Environment;
}

export interface Editor {
  name: string;
  /** Of its links, such as `vscode://file/…`. */
  scheme: string;
}

export type Invocation = Pick<Launch, "command" | "args"> & Partial<Pick<Launch, "env">>;

/** Writes a file for the agent to import into Leftoff's own folder, where it later expires, and returns its path. */
export type Stage = (name: string, content: () => AsyncIterable<string | Buffer>) => Promise<string>;

/** A fork ends with the exchange that holds a hit. */
export interface ForkPoint {
  /** That exchange's prompt and last message. */
  promptId: string;
  lastMessageId: string;
  /** The `turn` of its prompt. */
  turn?: string;
  /** The first prompt to leave out; undefined when the exchange is the last. */
  nextPromptId?: string;
}

/** All that `discover` and `read` open in a home, and so all that is fetched from another machine. */
export interface History {
  /** Paths from the home. `*` stands for part of a name; `**`, in the last name only, for folders too. */
  files: string[];
  /** The retention period, cut out of the settings on the far side by an extended regular expression. */
  setting?: { file: string; pattern: string; wrap(found: string): string };
  /** A database is live and may hold credentials, so it is never copied: only these tables are read from it. */
  databases?: HistoryDatabase[];
}

export interface HistoryDatabase {
  /** From the home. `*` stands for part of a name. */
  paths: string[];
  /** Those that say when a session has changed come last. */
  tables: Record<string, HistoryTable>;
}

export interface HistoryTable {
  /** The columns that rows are looked up by. */
  lookups?: string[];
  /** Which rows, in SQL, and which columns. All, by default. */
  where?: string;
  columns?: string[];
  /** Its blobs are not text. */
  isBinary?: true;
}

export interface Agent<Detail = unknown> {
  id: string;
  name: string;
  /** Hex, legible on light and dark. */
  color: string;
  experimental?: boolean;
  /** Its executable. Absent when it cannot be started from outside. */
  program?: string;

  defaultHomes(environment: Environment): string[];
  /** Homes named by its variables. They are remembered for surfaces that see no variables. */
  namedHomes?(environment: Environment): string[];
  /** The variables that make the program use this home; none for the default one. */
  homeVariables?(home: string, environment: Environment): Record<string, string>;

  /** Without it, the agent is not mirrored over ssh. */
  history?: History;

  /** Runs before every command, so it only lists and stats. Throws when the home cannot be read as a whole. */
  discover(home: string, discovery: Discovery): Promise<Transcript<Detail>[]>;
  /** Yields bounded batches of what is new since `cursor`. A session that yields no message is not listed. */
  read(transcript: Transcript<Detail>, cursor: unknown): AsyncIterable<Batch>;
  /** The texts of messages that were given a locator, in order; undefined where one is no longer there. */
  readTextAt?(
    transcript: Transcript<Detail>,
    messages: { id: string; locator: string }[],
  ): Promise<(MessageContent | undefined)[]>;

  /** `recent` holds this home's sessions that changed in the last hours, for agents that keep no list of their own. */
  live?(home: string, recent: { transcript: Transcript<Detail>; facts: Facts }[]): Promise<LiveSession[]>;

  /** Why no folder or setting would let this transcript be resumed. It is asked before the user is asked anything. */
  obstacleToResuming?(transcript: Transcript<Detail>): string | undefined;
  /** Absent, or a reason, when the session cannot be resumed from outside. */
  resume?(target: Target<Detail>): Promise<Invocation | { refused: string }>;
  /** Prepares a native fork and says how to open it. Undefined when there is no native way. Leaves nothing on failure. */
  fork?(target: Target<Detail>, point: ForkPoint | undefined, stage: Stage): Promise<Invocation | undefined>;
  /** Starts a new interactive session with this short first prompt. `readableFolder` holds the files that it names. */
  start?(prompt: string, readableFolder: string): Invocation;
  /** Present when the agent's own archive stands in the way of resuming. */
  unarchive?(target: Target<Detail>): Promise<void>;
  /** The editor that holds this chat, when only that editor can reopen it. It comes before `resume`. */
  editorOf?(transcript: Transcript<Detail>): Editor | undefined;
  panel?(id: string): Panel;

  /** Present when the agent deletes old transcripts. */
  retention?: {
    defaultDays: number;
    /** The user's setting; null when nothing is deleted. */
    days(home: string): Promise<number | null>;
    /** Every file that `discover` and `read` need for this session, relative to its home. */
    files(transcript: Transcript<Detail>): Promise<string[]>;
    /** The names of those that hold no conversation, such as a title, so that their earlier states are not kept. */
    stateFiles?: string[];
  };
}
