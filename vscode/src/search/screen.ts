import { isDeepStrictEqual } from "node:util";
import {
  searchAsYouType,
  watchIndex,
  type IndexStatus,
  type Query,
  type SearchRequest,
  type SearchResult,
  type Switches,
  type TypedSearch,
} from "@leftoff/shared";
import * as vscode from "vscode";
import { workspaceFolders, type App } from "../app";
import { openResults } from "../reading/results";
import { resultRow } from "./result-row";
import { attempt, logError } from "../ui/messages";
import { Picker } from "../ui/picker";
import type { Row } from "../ui/rows";
import { searchButtons, searchTitle, tipRows } from "./chrome";
import { DEFAULT_CHOICES, filterNames, type SearchChoices } from "./choices";
import { noHistoryRows, noticeRows } from "./notices";

const PAGE_SIZE = 50;
const REFRESH_EVERY_MS = 3000;
const STATE_KEY = "searchChoices";

interface Start {
  query?: string;
  parent?: Picker;
  /** Choices for this search only. */
  once?: Partial<SearchChoices>;
}

export class SearchScreen {
  /** The one on screen, for the keys that flip its switches. */
  static shown: SearchScreen | undefined;

  readonly picker: Picker;
  choices: SearchChoices;
  private readonly typed: TypedSearch;
  private limit = PAGE_SIZE;
  private status: IndexStatus | undefined;
  private result: SearchResult | undefined;
  private answered: SearchRequest | undefined;
  private searching = false;
  private indexChanged = false;
  private nextActiveIndex: number | undefined;
  private noHistory: Row[] | undefined;

  constructor(
    readonly app: App,
    { query = "", parent, once = {} }: Start = {},
  ) {
    this.choices = { ...DEFAULT_CHOICES, ...app.context.workspaceState.get<SearchChoices>(STATE_KEY), ...once };
    this.typed = searchAsYouType(app.engine, {
      onResult: (result, request) => this.showResult(result, request),
      onError: (error) => {
        this.searching = false;
        this.picker.showError(error);
      },
    });
    this.picker = new Picker({
      title: "",
      placeholder: "Search your sessions, or type ? for filters",
      parent,
      value: query,
      load: (signal) => this.load(signal),
      onType: () => this.searchAnew(),
    });
  }

  get query(): Query {
    return { query: this.picker.value, ...this.choices.switches };
  }

  get request(): SearchRequest {
    const { here, all, sort, filters } = this.choices;
    const folders = workspaceFolders();
    return { ...this.query, filters, folders, here: here && folders.length > 0, all, sort, limit: this.limit };
  }

  choose(change: Partial<SearchChoices>, { remember = true } = {}): void {
    const { workspaceState } = this.app.context;
    this.choices = { ...this.choices, ...change };
    if (remember) void workspaceState.update(STATE_KEY, { ...workspaceState.get(STATE_KEY, {}), ...change });
    this.drawChrome();
    this.searchAnew();
  }

  flip(name: keyof Switches): void {
    const { switches } = this.choices;
    this.choose({ switches: { ...switches, [name]: !switches[name] } });
  }

  openInEditor(): Promise<void> {
    this.remember();
    return openResults(this.app, this.request);
  }

  private remember(): void {
    if (this.picker.value.trim()) this.app.engine.rememberSearch(this.query).catch(logError);
  }

  private load(signal: AbortSignal): void {
    const setShown = (screen?: SearchScreen): void => {
      SearchScreen.shown = screen;
      void vscode.commands.executeCommand("setContext", "leftoff.searchOpen", Boolean(screen));
    };
    setShown(this);
    this.drawChrome();
    this.search();
    const stopWatching = watchIndex(
      this.app.engine,
      {
        onChange: (status) => void attempt(() => this.followIndex(status)),
        onError: (error) => this.picker.showError(error),
      },
      REFRESH_EVERY_MS,
    );
    signal.addEventListener("abort", () => {
      setShown();
      stopWatching();
      this.typed.dispose();
    });
  }

  private drawChrome(): void {
    this.picker.title = searchTitle(this, this.status, this.result);
    this.picker.setButtons(searchButtons(this));
  }

  private async followIndex(status: IndexStatus): Promise<void> {
    this.status = status;
    this.picker.title = searchTitle(this, status, this.result);
    if (status.sessions > 0) this.noHistory = undefined;
    else if (!status.indexing) this.noHistory ??= await noHistoryRows(this.app.engine);
    this.searchAgain();
  }

  /** A search under way is left to finish, or a busy index would starve it. A partial one would lose its place. */
  private searchAgain(): void {
    if (SearchScreen.shown !== this) return;
    if (this.searching) this.indexChanged = true;
    else if (!this.result?.partial) this.search();
  }

  private searchAnew(): void {
    this.limit = PAGE_SIZE;
    this.answered = undefined;
    this.picker.expectRows();
    if (SearchScreen.shown === this) this.search();
  }

  private search(continuation?: string): void {
    this.indexChanged = false;
    this.searching = this.picker.value !== "?" || Boolean(this.choices.switches.regex);
    if (this.searching) return this.typed.search({ ...this.request, continuation });
    this.typed.dispose();
    this.picker.setRows(tipRows(this.picker));
  }

  private showResult(result: SearchResult, request: SearchRequest): void {
    const { picker, status } = this;
    // A refresh waits for its count, or the total on screen would flicker.
    if (!result.counted && !result.partial && this.result?.counted && isDeepStrictEqual(request, this.answered)) return;
    [this.result, this.answered] = [result, request];
    this.searching = false;
    const search = { ...this.choices.switches, query: result.corrected ?? request.query, filters: request.filters };
    const rows = result.sessions.map((session) =>
      resultRow(this.app, session, { picker, search, onUse: () => this.remember() }),
    );
    const notices = noticeRows(result, status, {
      loadMore: () => {
        this.nextActiveIndex = rows.length;
        this.limit += PAGE_SIZE;
        picker.busy = true;
        this.search();
      },
      keepSearching: () => {
        picker.busy = true;
        this.search(result.continuation);
      },
      widen: () => this.choose({ here: false }, { remember: false }),
      includeArchived: () => this.choose({ all: true }, { remember: false }),
      clearFilters: filterNames(this.choices).length ? () => this.choose({ filters: {}, all: false }) : undefined,
    });
    picker.title = searchTitle(this, status, result);
    picker.setRows(this.noHistory ?? [...rows, ...notices], rows[this.nextActiveIndex ?? -1]?.key);
    picker.busy = Boolean(status?.indexing && status.progress);
    this.nextActiveIndex = undefined;
    if (this.indexChanged) this.searchAgain();
    this.app.terminals.locate(result.sessions).then((learned) => learned && this.searchAgain(), logError);
  }
}
