import { describeCorrection, describeNoHistory, describeProgress, describeTotal, messageOf } from "@leftoff/shared";
import { PARTIAL_NOTICE, searchAsYouType, SORT_TITLES } from "@leftoff/shared";
import type {
  AgentInfo,
  IndexStatus,
  Query,
  SearchRequest,
  SearchResult,
  SessionRow,
  TypedSearch,
} from "@leftoff/shared";
import type { Key } from "node:readline";
import { joined, type Line, wrap } from "../terminal/line";
import { accent, bad, caution, dim } from "../terminal/style";
import { describeNoMatch, sectionStart, sessionRows } from "../views/rows";
import { Preview } from "./preview";
import { clamp, type Host, type Screen, type Size, stepOf } from "./screen";
import { searchMenu, TOGGLES } from "./search-menu";
import { isSessionKey, MARK_HINTS, pressOnSession } from "./session-keys";
import { TextField } from "./text-field";

const PAGE_SIZE = 50;

/** The first screen: the query and its sessions. */
export class SessionList implements Screen {
  readonly title: Line = [accent("❯ ")];
  readonly field: TextField;
  status: IndexStatus | undefined;
  agents: AgentInfo[] = [];
  private readonly typed: TypedSearch;
  private result: SearchResult | undefined;
  private problem: string | undefined;
  private index = 0;
  private top = 0;
  /** The selection follows its session as rows arrive, once the user has picked one. */
  private picked: SessionRow | undefined;
  private answered: Promise<void> = Promise.resolve();
  private onAnswer: (() => void) | undefined;

  constructor(
    private readonly host: Host,
    private request: SearchRequest,
  ) {
    this.field = new TextField(request.query);
    this.typed = searchAsYouType(host.engine, {
      onResult: (result) => this.show(result, undefined),
      onError: (error) => this.show(undefined, messageOf(error)),
    });
    this.change({});
  }

  get query(): Query {
    const { query, exact, matchCase, wholeWord, regex } = this.request;
    return { query, exact, matchCase, wholeWord, regex };
  }

  private get rows(): SessionRow[] {
    return this.result?.sessions ?? [];
  }

  get summary(): Line {
    const { request, result, status } = this;
    const settings = TOGGLES.filter(({ field }) => request[field]).map(({ title }) => accent(title));
    const indexing = status?.indexing && status.progress && caution(describeProgress(status.progress));
    const total = result && dim(describeTotal(result, this.rows.length));
    return joined(
      [...settings, request.sort && accent(`By ${SORT_TITLES[request.sort]}`), indexing, total],
      dim(" · "),
    );
  }

  get hints(): Screen["hints"] {
    return [
      ["enter", "resume"],
      ["tab", "preview"],
      ["^k", "actions"],
      ["esc", this.field.text ? "clear" : "quit"],
      ...MARK_HINTS,
    ];
  }

  reload(): void {
    this.answered = this.onAnswer ? this.answered : new Promise((resolve) => (this.onAnswer = resolve));
    this.typed.search(this.request);
  }

  dispose(): void {
    this.typed.dispose();
  }

  private change(changes: Partial<SearchRequest>): void {
    this.request = { ...this.request, offset: 0, limit: PAGE_SIZE, continuation: undefined, ...changes };
    if (this.request.query !== this.field.text) this.field.replace(this.request.query);
    this.index = 0;
    this.picked = undefined;
    this.reload();
  }

  private extend(changes: Partial<SearchRequest>): void {
    this.request = { ...this.request, ...changes };
    this.reload();
  }

  private show(result: SearchResult | undefined, problem: string | undefined): void {
    this.result = result;
    this.problem = problem;
    const index = this.rows.findIndex(({ agent, id }) => id === this.picked?.id && agent === this.picked.agent);
    this.index = index < 0 ? clamp(this.index, this.rows.length - 1) : index;
    this.onAnswer?.();
    this.onAnswer = undefined;
    this.host.redraw();
  }

  async press(name: string, key: Key): Promise<void> {
    const { field, request } = this;
    const toggle = TOGGLES.find(({ shortcut }) => shortcut === name);
    const previews = name === "tab" || (name === "space" && !field.text);
    const step = stepOf(name, 8);
    if (name === "escape") return field.text ? this.change({ query: "" }) : this.host.back();
    if (name === "ctrl+g") return this.extend({ continuation: this.result?.continuation });
    if (toggle) return this.change({ [toggle.field]: !request[toggle.field] });
    if (!previews && !step && !isSessionKey(name)) {
      field.press(name, key);
      return field.text === request.query ? undefined : this.change({ query: field.text });
    }

    // A key typed ahead acts on the rows of the query before it, not on those still on screen.
    await this.answered;
    this.index = clamp(this.index + step, this.rows.length - 1);
    const row = (this.picked = this.rows[this.index]);
    if (previews) return row && this.host.open(new Preview(this.host, row, this.query));
    if (!step)
      return pressOnSession(
        this.host,
        name,
        row,
        request.query,
        searchMenu(this.host, request, (changes) => this.change(changes)),
      );
    const nearTheEnd = this.index + 10 > this.rows.length && this.rows.length === request.limit;
    if (nearTheEnd) this.extend({ limit: this.rows.length + PAGE_SIZE });
  }

  body({ width, height }: Size): Line[] {
    const notes = this.notes().flatMap((line) => wrap(line, width));
    const room = Math.max(1, height - notes.length);
    const { rows, index } = this;
    const heightOf = (from: number): number =>
      rows.slice(from, index + 1).reduce((sum, _, at) => sum + (sectionStart(rows, from + at) ? 3 : 2), 0);
    this.top = clamp(Math.max(this.top, index - room), index);
    while (this.top < index && heightOf(this.top) > room) this.top++;

    const lines = [...notes];
    const visible = rows.slice(this.top, this.top + Math.ceil(room / 2));
    for (const [at, rowLines] of sessionRows(visible, { width: width - 1, selected: rows[index] }).entries()) {
      const section = room > 2 && sectionStart(rows, this.top + at);
      const gutter = accent(this.top + at === index ? "▌" : " ");
      const block = [...(section ? [[dim(section)]] : []), ...rowLines.map((line) => [gutter, ...line])];
      if (at > 0 && lines.length + block.length > height) break;
      lines.push(...block);
    }
    return lines;
  }

  private notes(): Line[] {
    const { result, problem, status } = this;
    if (problem) return [[bad(problem)]];
    if (!result) return [];
    const notes = [
      result.corrected && describeCorrection(result.corrected),
      result.partial && `${PARTIAL_NOTICE} Press Ctrl+G to go on.`,
    ].flatMap((text) => (text ? [[caution(text)]] : []));
    if (result.total > 0 || !status || (status.indexing && status.sessions === 0)) return notes;
    if (status.sessions === 0) return [[describeNoHistory(this.agents)]];
    const archived = result.archivedCount > 0 && ` ${result.archivedCount} archived: press Alt+A.`;
    const elsewhere = result.elsewhereCount > 0 && ` ${result.elsewhereCount} in other projects: press Alt+H.`;
    return [[describeNoMatch(this.request, result), archived, elsewhere], ...notes];
  }
}
