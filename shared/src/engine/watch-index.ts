import type { Engine, IndexStatus } from "../api";

const BUSY_POLL_MS = 300;
const IDLE_POLL_MS = 1000;

export interface IndexListener {
  /** Called at once, and then whenever the revision or the progress changes: search again. */
  onChange(status: IndexStatus): void;
  onError(error: unknown): void;
}

/** Keeps the index fresh in the background while a view is open. Returns the function that stops watching. */
export function watchIndex(engine: Engine, listener: IndexListener, refreshEveryMs = 5000): () => void {
  let timer: NodeJS.Timeout | undefined;
  let stopped = false;
  let refreshedAtMs = -Infinity;
  let last: IndexStatus | undefined;

  const poll = async (): Promise<void> => {
    try {
      const due = Date.now() - refreshedAtMs >= refreshEveryMs;
      if (due) refreshedAtMs = Date.now();
      const status = await (due ? engine.refresh({ mode: "background" }) : engine.status());
      if (stopped) return;
      if (JSON.stringify(status) !== JSON.stringify(last)) listener.onChange(status);
      last = status;
      // The listener may have just stopped it.
      if (!stopped) timer = setTimeout(() => void poll(), status.indexing ? BUSY_POLL_MS : IDLE_POLL_MS);
    } catch (error) {
      if (!stopped) listener.onError(error);
    }
  };

  void poll();
  return () => {
    stopped = true;
    clearTimeout(timer);
  };
}
