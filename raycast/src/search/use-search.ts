import {
  type IndexStatus,
  searchAsYouType,
  type SearchRequest,
  type SearchResult,
  type TypedSearch,
} from "@leftoff/shared";
import { useEffect, useRef, useState } from "react";
import { engine } from "../host/engine";
import type { IndexState } from "../host/use-index";

interface Answer {
  /** What `result` answers, which trails the search bar by a moment. */
  request?: SearchRequest;
  result?: SearchResult;
  error?: unknown;
  /** The index as `result` saw it, so that an empty result is not explained by a later state. */
  status?: IndexStatus;
}

export interface Search extends Answer {
  isLoading: boolean;
  retry(): void;
  /** Goes on where a partial result stopped. */
  goOn(): void;
}

const keyOf = (request: SearchRequest | undefined): string => JSON.stringify({ ...request, continuation: undefined });

const questionOf = (request: SearchRequest | undefined): string =>
  keyOf(request && { ...request, offset: 0, limit: 0 });

/** Searches at once when the request changes. A changed index waits its turn, so that a slow search can finish. */
export function useSearch(request: SearchRequest, { status, changes }: IndexState): Search {
  const revision = status?.revision;
  const [answer, setAnswer] = useState<Answer>({});
  const [busy, setBusy] = useState(true);
  const typed = useRef<TypedSearch>(undefined);
  const searched = useRef(status);
  const key = keyOf(request);

  const run = (continuation?: string): void => {
    typed.current ??= searchAsYouType(engine(), {
      onResult(result, asked) {
        const settled = result.counted || Boolean(result.partial);
        setBusy(!settled);
        // A true total on screen is not traded for a lower bound of the same search.
        setAnswer((shown) =>
          settled || !shown.result || keyOf(shown.request) !== keyOf(asked)
            ? { request: asked, result, status: searched.current }
            : shown,
        );
      },
      onError(error, asked) {
        setBusy(false);
        setAnswer({ request: asked, error });
      },
    });
    searched.current = status;
    setBusy(true);
    typed.current.search({ ...request, continuation });
  };

  // Another page of a search that was cut short goes on from what it has found.
  const resumed = (): string | undefined =>
    questionOf(answer.request) === questionOf(request)
      ? (answer.result?.continuation ?? answer.request?.continuation)
      : undefined;
  useEffect(() => run(resumed()), [key, changes]);
  useEffect(() => () => typed.current?.dispose(), []);
  // Searching again would throw away what a partial search has found so far.
  const holds = busy || answer.result?.partial || answer.request?.continuation;
  useEffect(() => {
    if (!holds && searched.current?.revision !== revision) run();
  }, [holds, revision]);

  const isLoading = keyOf(answer.request) !== key || (busy && Boolean(answer.result?.partial));
  const seen = answer.status?.revision === revision ? status : answer.status;
  return { ...answer, status: seen, isLoading, retry: () => run(), goOn: () => run(answer.result?.continuation) };
}
