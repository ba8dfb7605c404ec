import { isDeepStrictEqual } from "node:util";
import type { Engine, IndexStatus, SearchRequest, SearchResult } from "../api";

/** Long enough that counting does not run between two keystrokes. */
const COUNT_AFTER_MS = 250;
/** Long enough to have looked at the rows. */
const OFFER_AFTER_MS = 2000;

export const SEARCH_PAGE_SIZE = 50;
/** More than a list shows at once. Each row costs a snippet, so the rest of the page comes with the count. */
const FIRST_ROWS = 20;

/** What is being looked for, without the page. */
export type SearchQuestion = Omit<SearchRequest, "offset" | "limit" | "quick" | "continuation">;

export interface SearchState {
  /** What `result` or `error` answers, which trails the typing by a moment. */
  request?: SearchRequest;
  result?: SearchResult;
  error?: unknown;
  /** Something that the user asked for is on its way. A search that only follows the index does not count. */
  isLoading: boolean;
  hasMore: boolean;
  /** Why `result` has no rows. Until the state of the index is known, the reason is "indexing". */
  emptyBecause?: "indexing" | "no-history" | "no-match";
}

export const NO_SEARCH_YET: SearchState = { isLoading: true, hasMore: false };

type Page = Pick<SearchRequest, "continuation"> & { offset: number; limit: number };

const FIRST_PAGE: Page = { offset: 0, limit: SEARCH_PAGE_SIZE };

/**
 * Search as you type, for every interactive surface. The newest question wins, and a superseded search ends quietly.
 * The first rows come at once, and the rest of the page follows with the count. The page grows on request, a search that ran out of time goes on where it
 * stopped, and the rows follow the index.
 */
export class SearchController {
  state = NO_SEARCH_YET;
  private question: SearchQuestion | undefined;
  private page = FIRST_PAGE;
  private running: AbortController | undefined;
  private pauseTimer: NodeJS.Timeout | undefined;
  private stopped = true;
  private status: IndexStatus | undefined;
  /** The index as the result saw it, so that an empty result is not explained by a later state. */
  private searchedStatus: IndexStatus | undefined;
  private waiters: (() => void)[] = [];

  constructor(
    private readonly engine: Pick<Engine, "search">,
    private readonly onChange: (state: SearchState) => void,
    private readonly maxRows = Infinity,
    /** Called when the user has stopped at a result with only near matches: the moment to offer search by meaning. */
    private readonly onOnlyNearMatches?: () => void,
  ) {}

  /** Searches at once. The same question again keeps its page, and what a partial search has found. */
  search(question: SearchQuestion): void {
    if (isDeepStrictEqual(question, this.question)) return this.reload();
    this.question = question;
    this.ask(FIRST_PAGE, true);
  }

  /** For when the user has changed something, such as a mark. */
  reload(): void {
    this.ask(this.page);
  }

  /** Adds a page, up to `maxRows`. */
  loadMore(): void {
    const { result, hasMore, isLoading } = this.state;
    if (!result || !hasMore || isLoading) return;
    this.ask({ ...this.page, limit: Math.min(result.sessions.length + SEARCH_PAGE_SIZE, this.maxRows) });
  }

  /** Replaces the rows with those that follow them, for a list that has reached `maxRows`. */
  skipLoadedRows(): void {
    const { result, isLoading } = this.state;
    if (!result || isLoading) return;
    this.ask({ ...this.page, offset: this.page.offset + result.sessions.length, limit: SEARCH_PAGE_SIZE });
  }

  /** Goes on where a partial result stopped. */
  keepSearching(): void {
    const { result, isLoading } = this.state;
    if (result?.continuation && !isLoading) this.ask({ ...this.page, continuation: result.continuation });
  }

  /** Takes each status from `watchIndex`. */
  followIndex(status: IndexStatus): void {
    this.status = status;
    if (this.stopped) return;
    if (!this.running && this.state.error !== undefined) void this.run(false);
    else this.catchUp();
    this.publish({});
  }

  /** Settles when the rows answer what was last asked, so that a key typed ahead acts on those. */
  answered(): Promise<void> {
    if (this.stopped || !this.state.isLoading) return Promise.resolve();
    return new Promise((resolve) => this.waiters.push(resolve));
  }

  /** Nothing more is reported until the next search. */
  stop(): void {
    this.stopped = true;
    this.cancel();
    for (const resolve of this.waiters.splice(0)) resolve();
  }

  private cancel(): void {
    this.running?.abort();
    this.running = undefined;
    clearTimeout(this.pauseTimer);
  }

  /** Only a new question is asked quickly: a true total on screen is not traded for a lower bound. */
  private ask(page: Page, quick = false): void {
    if (!this.question) return;
    this.page = page;
    this.stopped = false;
    void this.run(quick);
    this.publish({ isLoading: true });
  }

  /** A search under way is left to finish, or a busy index would starve it. One that ran out of time is too slow to repeat. */
  private catchUp(): void {
    const isSlow = this.state.result?.partial || this.page.continuation;
    if (!this.running && !isSlow && this.searchedStatus?.revision !== this.status?.revision) void this.run(false);
  }

  private async run(quick: boolean): Promise<void> {
    if (!this.question) return;
    this.cancel();
    const { signal } = (this.running = new AbortController());
    const { status } = this;
    const request = { ...this.question, ...this.page };
    const limit = quick && request.query.trim() ? FIRST_ROWS : request.limit;
    const answer: Pick<SearchState, "result" | "error"> = await this.engine
      .search({ ...request, limit, quick }, { signal })
      .then(
        (result) => ({ result, error: undefined }),
        (error: unknown) => ({ result: undefined, error }),
      );
    if (signal.aborted) return;

    this.running = undefined;
    this.searchedStatus = status;
    const { result } = answer;
    const isShort = result && result.sessions.length < Math.min(result.total, request.limit);
    const needsCount = quick && result && !result.partial && (!result.counted || isShort);
    if (needsCount) this.pauseTimer = setTimeout(() => void this.run(false), COUNT_AFTER_MS);
    else if (this.onOnlyNearMatches && result?.nearCount && result.nearCount === result.total)
      this.pauseTimer = setTimeout(this.onOnlyNearMatches, OFFER_AFTER_MS);
    this.publish({ ...answer, request, isLoading: false });
    for (const resolve of this.waiters.splice(0)) resolve();
    if (!needsCount && !this.stopped) this.catchUp();
  }

  private publish(change: Partial<SearchState>): void {
    const state = { ...this.state, ...change };
    const { result, request } = state;
    const loaded = (request?.offset ?? 0) + (result?.sessions.length ?? 0);
    this.state = {
      ...state,
      hasMore: Boolean(result && (loaded < result.total || (!result.counted && !result.partial))),
      emptyBecause: result?.sessions.length === 0 ? this.explainEmpty(result) : undefined,
    };
    this.onChange(this.state);
  }

  private explainEmpty({ partial }: SearchResult): SearchState["emptyBecause"] {
    const isCurrent = partial || this.page.continuation || this.searchedStatus?.revision === this.status?.revision;
    const status = isCurrent ? this.status : this.searchedStatus;
    if (!status || status.indexing || status.unfilled) return "indexing";
    return status.sessions === 0 ? "no-history" : "no-match";
  }
}
