import type { Action, ActionRequest, Effect, Exported, ExportRequest } from "./actions";
import type { Lookup, SessionGitParts } from "./git";
import type { MeaningProgress, MeaningStatus } from "./meaning";
import type { Outline, OutlineRequest } from "./outline";
import type { Facets, HitPage, HitsRequest, SearchRequest, SearchResult } from "./search";
import type { Activity, MarkChange, Query, Session, SessionRef, TranscriptPage, TranscriptRequest } from "./session";
import type { AgentInfo, CleanReport, Diagnostics, ImportReport, KeepReport, KeptSession } from "./upkeep";
import type { IndexProgress, IndexStatus, RefreshRequest } from "./upkeep";
import type { Blame, OpenWork, SessionDetails, Stats, StatsRequest, WorkItem, WorkRequest } from "./work";
import type { Machine, MachineSource } from "./machines";

export interface CallOptions<Progress = never> {
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

/** Every call takes and returns plain data, so the engine can sit in another process. Faults are `LeftoffError`s. */
export interface Engine {
  refresh(request: RefreshRequest, options?: CallOptions<IndexProgress>): Promise<IndexStatus>;
  status(): Promise<IndexStatus>;
  /** `status`, after noting which sessions are open or at work, as a refresh does. Unread and Reopen rest on that. */
  observe(): Promise<IndexStatus>;
  agents(): Promise<AgentInfo[]>;
  /** Adds a folder of this agent's sessions to config.json, or the one above it if that is the agent's home. */
  addFolder(request: { agent: string; path: string }): Promise<{ folder: string }>;

  machines(): Promise<Machine[]>;
  /** These three return every machine. The first two wait for the sync, and a failed one is its machine's `problem`. */
  addMachine(request: { name: string } & MachineSource): Promise<Machine[]>;
  syncMachines(request: { name?: string }): Promise<Machine[]>;
  removeMachine(request: { name: string }): Promise<Machine[]>;

  /** An empty query lists sessions. */
  search(request: SearchRequest, options?: CallOptions): Promise<SearchResult>;
  hits(request: HitsRequest, options?: CallOptions): Promise<HitPage>;
  facets(request: { folders?: string[] }): Promise<Facets>;
  recentSearches(): Promise<Query[]>;
  rememberSearch(search: Query): Promise<void>;

  meaningStatus(): Promise<MeaningStatus>;
  /** On fetches the model, unless it is here, and starts embedding in the background. Off removes it and the vectors. */
  setMeaning(request: { enabled: boolean }, options?: CallOptions<MeaningProgress>): Promise<void>;
  /** Waits until every session is embedded, if search by meaning is on. */
  embed(request: object, options?: CallOptions<MeaningProgress>): Promise<void>;
  /** True once for each user, and only while search by meaning is off: the caller then offers it. */
  claimMeaningOffer(): Promise<boolean>;

  /** `id` may be an unambiguous prefix. */
  session(request: { id: string; agent?: string }): Promise<Session>;
  transcript(request: TranscriptRequest): Promise<TranscriptPage>;
  outline(request: OutlineRequest): Promise<Outline>;
  activity(request: { session: SessionRef }): Promise<Activity>;
  details(request: { session: SessionRef }): Promise<SessionDetails>;
  mark(request: { session: SessionRef; change: MarkChange }): Promise<Session>;

  /** One part of a session's git state. `fresh` asks gh again, whatever is cached. */
  git<Part extends keyof SessionGitParts>(request: {
    session: SessionRef;
    part: Part;
    fresh?: boolean;
  }): Promise<Lookup<SessionGitParts[Part]>>;
  openWork(request: WorkRequest, options?: CallOptions<OpenWork>): Promise<OpenWork>;
  blame(request: { path: string; line?: number; limit?: number }): Promise<Blame>;
  stats(request: StatsRequest): Promise<Stats>;

  /** What can be done with a session, or with one of its hits. The four main actions come first. */
  actions(request: { session: SessionRef; messageId?: string; query?: string }): Promise<Action[]>;
  workActions(request: { item: WorkItem }): Promise<Action[]>;
  perform(request: ActionRequest): Promise<Effect>;
  /** Those that were open when last seen and are not now, as after a restart. `reopenAll` starts them. */
  lostSessions(): Promise<Session[]>;
  /** Takes one off that list, or puts it back. False when it was not there to take. */
  claimLost(request: { session: SessionRef; claimed: boolean }): Promise<boolean>;
  handover(request: { session: SessionRef; query?: string }): Promise<string>;
  /** With `onProgress`, the text is handed over piece by piece and not returned, so it can be of any size. */
  export(request: ExportRequest, options?: CallOptions<string>): Promise<Exported>;

  /** Copies a session now, and from now on. */
  keep(request: { session: SessionRef }): Promise<KeptSession>;
  keepReport(): Promise<KeepReport>;
  diagnostics(): Promise<Diagnostics>;
  clean(request: { prune?: boolean }): Promise<CleanReport>;
  /** `stateFiles` are editors' `state.vscdb` files to read besides those in the usual places. */
  importMarks(request: { sources?: ImportReport["source"][]; stateFiles?: string[] }): Promise<ImportReport[]>;

  close(): Promise<void>;
}

export interface EngineOptions {
  /** The default is this process's. HOME, LEFTOFF_HOME, PATH and the agents' variables are read from it. */
  env?: Record<string, string | undefined>;
  /** The bundle of `@leftoff/shared/helper`, which runs the indexer and the engine outside this thread. */
  helperScript: string;
}
