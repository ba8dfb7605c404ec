import type { Engine, SearchRequest, SearchResult } from "../api";

/** Long enough that counting does not run between two keystrokes. */
const PAUSE_MS = 250;

export interface SearchListener {
  /** Called again for the same request when its true total follows the rows; their order does not change. */
  onResult(result: SearchResult, request: SearchRequest): void;
  onError(error: unknown, request: SearchRequest): void;
}

export interface TypedSearch {
  search(request: SearchRequest): void;
  dispose(): void;
}

/** The newest query wins: a superseded search ends quietly. */
export function searchAsYouType(engine: Engine, listener: SearchListener): TypedSearch {
  let current: AbortController | undefined;
  let counting: NodeJS.Timeout | undefined;

  const dispose = (): void => {
    current?.abort();
    clearTimeout(counting);
  };

  const run = async (request: SearchRequest, quick: boolean, signal: AbortSignal): Promise<void> => {
    try {
      const result = await engine.search({ ...request, quick }, { signal });
      if (signal.aborted) return;
      listener.onResult(result, request);
      if (quick && !result.counted) counting = setTimeout(() => void run(request, false, signal), PAUSE_MS);
    } catch (error) {
      if (!signal.aborted) listener.onError(error, request);
    }
  };

  return {
    search(request) {
      dispose();
      current = new AbortController();
      void run(request, true, current.signal);
    },
    dispose,
  };
}
