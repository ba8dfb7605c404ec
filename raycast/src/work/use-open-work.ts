import type { IndexProgress, OpenWork } from "@leftoff/shared";
import { useEffect, useRef, useState } from "react";
import { engine } from "../host/engine";
import { useIndex } from "../host/use-index";

/** A live session changes the index every few seconds, and each scan runs git in every folder. */
const RESCAN_AFTER_MS = 15_000;

export interface WorkScan {
  work?: OpenWork;
  error?: unknown;
  isLoading: boolean;
  progress?: IndexProgress | null;
  /** `fresh` asks gh again. */
  rescan(fresh?: boolean): void;
}

export function useOpenWork(): WorkScan {
  const { status, changes } = useIndex();
  const [state, setState] = useState<Omit<WorkScan, "rescan">>({ isLoading: true });
  const running = useRef<AbortController>(undefined);
  const scanned = useRef({ atMs: 0, status });

  const rescan = async (fresh = false): Promise<void> => {
    running.current?.abort();
    const { signal } = (running.current = new AbortController());
    scanned.current = { atMs: Date.now(), status };
    setState(({ work }) => ({ work, isLoading: true }));
    // Rows of the last scan stay until this one is over, so that the list does not empty and refill.
    const onProgress = (part: OpenWork): void => {
      if (signal.aborted) return;
      setState(({ work }) => {
        const known = new Map(work?.items.map((item) => [item.key, item]));
        for (const item of part.items)
          if (!known.get(item.key)?.pullRequest || item.pullRequest) known.set(item.key, item);
        return { work: { ...part, items: [...known.values()] }, isLoading: true };
      });
    };
    try {
      const work = await engine().openWork({ fresh }, { signal, onProgress });
      if (!signal.aborted) setState({ work, isLoading: false });
    } catch (error) {
      if (!signal.aborted) setState({ error, isLoading: false });
    }
  };

  useEffect(() => {
    void rescan();
    return () => running.current?.abort();
  }, [changes]);

  useEffect(() => {
    // The first scan and the first status start together.
    const before = (scanned.current.status ??= status);
    if (state.isLoading || !status || status.revision === before?.revision) return;
    const hasNewSessions = !status.indexing && (before?.indexing || status.sessions !== before?.sessions);
    const waitMs = hasNewSessions ? 0 : scanned.current.atMs + RESCAN_AFTER_MS - Date.now();
    const timer = setTimeout(() => void rescan(), Math.max(0, waitMs));
    return () => clearTimeout(timer);
  }, [status, state.isLoading]);

  const isLoading = state.isLoading || Boolean(status?.indexing);
  return { ...state, isLoading, progress: status?.progress, rescan: (fresh) => void rescan(fresh) };
}
