import { isDeepStrictEqual } from "node:util";
import type { Engine, IndexStatus } from "../api";
import { messageOf } from "../base/errors";
import { FolderWatcher } from "./folder-watcher";

/** The status is asked of the open engine. It shows marks, live states and other processes' indexing. */
const POLL_MS = { indexing: 300, idle: 1000, failedUnattended: 30_000 };
/** The least time between two refreshes while an agent is writing. */
const THROTTLE_MS = 2000;
/** For changes that no watch reports, as on a network disk. */
const FALLBACK_MS = 60_000;
const WATCHED_SESSIONS = 100;

type WatchedEngine = Pick<Engine, "refresh" | "observe" | "agents" | "search">;

export interface IndexListener {
  /** Called at once, whenever the revision or the progress changes, and when an error has cleared. */
  onChange(status: IndexStatus): void;
  /** Called once for each fault. Watching goes on. */
  onError(error: unknown): void;
  /**
   * For a view that stays open and is not typed into, on an engine from `connectEngine`. While only such views are
   * listening, the engine's own process reads the changes, and no other is started.
   */
  longLived?: boolean;
}

class IndexWatcher {
  /** With what each was last told: a status, or the text of an error. */
  private readonly listeners = new Map<IndexListener, IndexStatus | string | undefined>();
  private readonly folders = new FolderWatcher(() => (this.changed = true));
  private timer: NodeJS.Timeout | undefined;
  private polling: AbortController | undefined;
  private status: IndexStatus | undefined;
  /** Undefined at first and after an error, when there is no telling how much has to be read. */
  private homes: string[] | undefined;
  private watchedRevision: string | undefined;
  private changed = false;
  private refreshing = false;
  private refreshedAtMs = 0;

  constructor(private readonly engine: WatchedEngine) {}

  add(listener: IndexListener): void {
    this.listeners.set(listener, undefined);
    // Someone is looking, so what the watches may have missed is not left to the fallback.
    this.changed = true;
    void this.poll();
  }

  remove(listener: IndexListener): void {
    this.listeners.delete(listener);
    if (this.listeners.size > 0) return;
    this.polling?.abort();
    clearTimeout(this.timer);
    this.folders.close();
    this.homes = this.watchedRevision = undefined;
  }

  private get isUnattended(): boolean {
    return [...this.listeners.keys()].every(({ longLived }) => longLived);
  }

  private async poll(): Promise<void> {
    clearTimeout(this.timer);
    this.polling?.abort();
    const { signal } = (this.polling = new AbortController());
    let delayMs = POLL_MS.idle;
    try {
      const status = (this.status = await this.check(signal));
      signal.throwIfAborted();
      this.tell(status, (listener) => listener.onChange(status));
      if (status.indexing) delayMs = POLL_MS.indexing;
      else await this.watchRecent(status, signal);
    } catch (error) {
      if (signal.aborted) return;
      this.homes = undefined;
      this.fail(error);
      if (this.isUnattended) delayMs = POLL_MS.failedUnattended;
    }
    if (!signal.aborted) this.timer = setTimeout(() => void this.poll(), delayMs);
  }

  /** Starts a refresh if one is due. */
  private async check(signal: AbortSignal): Promise<IndexStatus> {
    const agents = await this.engine.agents();
    signal.throwIfAborted();
    const homes = agents.flatMap((agent) => agent.homes.filter((home) => home.exists).map((home) => home.path));
    const hasNewHomes = !isDeepStrictEqual(homes, this.homes);
    if (hasNewHomes) this.folders.watch((this.homes = homes), []);
    const isBusy = this.refreshing || this.status?.indexing;
    const isDue = Date.now() - this.refreshedAtMs >= (this.changed ? THROTTLE_MS : FALLBACK_MS);
    if (!hasNewHomes && (isBusy || !isDue)) return this.engine.observe();

    // An indexer that is at work may have passed the new homes by.
    this.changed = Boolean(isBusy);
    this.refreshedAtMs = Date.now();
    if (hasNewHomes || !this.isUnattended) return this.engine.refresh({ mode: "background" });
    void this.refreshInEngine();
    return this.engine.observe();
  }

  private async refreshInEngine(): Promise<void> {
    this.refreshing = true;
    try {
      // It gives way to another indexer, which may have started before the change.
      if ((await this.engine.refresh({ mode: "if-free" })).indexing) this.changed = true;
      if (this.listeners.size > 0) void this.poll();
    } catch (error) {
      this.fail(error);
    } finally {
      this.refreshing = false;
    }
  }

  private async watchRecent({ revision }: IndexStatus, signal: AbortSignal): Promise<void> {
    if (revision === this.watchedRevision || signal.aborted) return;
    const { sessions } = await this.engine.search(
      { query: "", all: true, sort: "time", limit: WATCHED_SESSIONS },
      { signal },
    );
    signal.throwIfAborted();
    this.watchedRevision = revision;
    this.folders.watch(
      this.homes ?? [],
      sessions.map((session) => session.transcriptPath),
    );
  }

  private fail(error: unknown): void {
    this.tell(messageOf(error), (listener) => listener.onError(error));
  }

  private tell(news: IndexStatus | string, call: (listener: IndexListener) => void): void {
    for (const [listener, told] of this.listeners) {
      if (isDeepStrictEqual(news, told)) continue;
      this.listeners.set(listener, news);
      call(listener);
    }
  }
}

const watchers = new WeakMap<WatchedEngine, IndexWatcher>();

/**
 * Keeps the index fresh while a view is open, by watching the agents' folders. All views of an engine share one
 * watcher. Returns the function that stops listening.
 */
export function watchIndex(engine: WatchedEngine, listener: IndexListener): () => void {
  const watcher = watchers.get(engine) ?? new IndexWatcher(engine);
  watchers.set(engine, watcher);
  watcher.add(listener);
  return () => watcher.remove(listener);
}
