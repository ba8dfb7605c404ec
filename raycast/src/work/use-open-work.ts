import type { OpenWork } from "@leftoff/shared";
import { useEffect, useRef, useState } from "react";
import { engine } from "../host/engine";
import { useIndex } from "../host/use-index";

/** A live session changes the index every few seconds, and each scan runs git in every folder. */
const RESCAN_AFTER_MS = 15_000;

export interface WorkScan {
  work?: OpenWork;
  error?: unknown;
  isLoading: boolean;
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
    const before = scanned.current.status;
    if (state.isLoading || !status || status.indexing || status.revision === before?.revision) return;
    const waitMs = status.sessions === before?.sessions ? scanned.current.atMs + RESCAN_AFTER_MS - Date.now() : 0;
    const timer = setTimeout(() => void rescan(), Math.max(0, waitMs));
    return () => clearTimeout(timer);
  }, [status, state.isLoading]);

  return { ...state, rescan: (fresh) => void rescan(fresh) };
}
