/** What the labels, the conversation and the tool text say about one term. */
import { TEXT_TABLES, type TextTable } from "../../index/file";
import { difference, includesRow, mapRows, NO_ROWS, type Rows, type RowsBySession } from "../../index/row-lists";
import { leavesOf } from "../../index/token-query";
import type { SearchContext } from "../context";
import type { Term } from "../matching/terms";
import { picksMessages } from "../query/scope";
import type { Clue } from "../rank";
import { verifiedMessages } from "../verify";
import type { LabelMatches } from "./label-text";
import { matchLabels, matchLabelsWithTypos } from "./labels";
import { COMMON, countRows, echoesIn, hasSlowPrefix, sessionsHolding, uncommonMessages } from "./messages";

/** There is about this much more tool text than conversation, so a term's count in one foretells the other. */
const TOOLS_PER_CHAT = 8;
const SHORTEST_TOOL_PREFIX = 4;

export class Evidence {
  labels: LabelMatches = new Map();
  /** The words of labels that it matched as a typo. */
  typos: string[] = [];
  /** What it adds to scores. Later look-ups do not change this, so the order does not depend on the page. */
  clues: Clue[] = [];
  private readonly found: Record<TextTable, RowsBySession> = { chat: new Map(), tools: new Map() };
  /** For a table that has not been read whole: the sessions that have been looked up. */
  private readonly lookedUp: Partial<Record<TextTable, Set<number>>> = { chat: new Set(), tools: new Set() };
  /** Sessions that hold it, in messages that have not been looked up. */
  private readonly counted = new Set<number>();

  /** `excluded` has the messages that do not count. */
  constructor(
    private readonly context: SearchContext,
    readonly term: Term,
    private readonly excluded: RowsBySession,
  ) {}

  rows(table: TextTable, key: number): Rows {
    return this.found[table].get(key) ?? NO_ROWS;
  }

  /** As far as it has been looked up. */
  isIn(key: number): boolean {
    return this.found.chat.has(key) || this.found.tools.has(key) || this.labels.has(key) || this.counted.has(key);
  }

  isReadWhole(table?: TextTable): boolean {
    return table ? !this.lookedUp[table] : !this.lookedUp.chat && !this.lookedUp.tools;
  }

  /** No message holds it, and no label but by a typo. */
  get isUnknown(): boolean {
    const isInLabels = this.labels.size > 0 && this.typos.length === 0;
    return this.isReadWhole() && this.found.chat.size + this.found.tools.size === 0 && !isInLabels;
  }

  async readLabels(): Promise<void> {
    if (!picksMessages(this.context.scope))
      this.labels = this.labelsInScope(await matchLabels(this.context, this.term));
  }

  /** Reads what can be read quickly, and makes the clues. A term that needs verifying is read in these sessions only. */
  async read(keys: number[]): Promise<void> {
    const { context, term } = this;
    await this.readLabels();
    const found = term.decided ? this.uncommon(term) : await this.verified(keys);
    for (const table of TEXT_TABLES) {
      if (!found[table]) continue;
      this.found[table] = found[table];
      this.lookedUp[table] = undefined;
    }
    const clue = this.clueOf(this.labels, found);
    // A word that is being typed counts half as a prefix and half as a word, so that "cart" leads "cartography".
    const complete =
      term.complete &&
      this.clueOf(
        this.labels.size ? this.labelsInScope(await matchLabels(context, term.complete)) : this.labels,
        this.uncommon(term.complete),
      );
    const isWord =
      complete && (!complete.chat || complete.chat.size + (complete.tools?.size ?? 0) + complete.labels.size > 0);
    this.clues = isWord ? [clue, complete].map((each) => ({ ...each, weight: 0.5 })) : [clue];
    this.allowTypos(found.chat);
  }

  /** Finds its messages in those of these sessions that have not been looked at. */
  async lookUp(table: TextTable, keys: number[]): Promise<void> {
    const done = this.lookedUp[table];
    if (!done) return;
    const fresh = keys.filter((key) => !done.has(key));
    const found = this.allowed(await verifiedMessages(this.context, table, this.term, fresh));
    for (const key of fresh) done.add(key);
    found.forEach((rows, key) => this.found[table].set(key, rows));
  }

  /** Learns at least which of these sessions hold it, without their messages where that is quicker. */
  async count(table: TextTable, keys: number[]): Promise<void> {
    const { context, term, excluded } = this;
    const holding = term.decided && !excluded.size && sessionsHolding(context, table, term.query(table), keys);
    if (!holding) return this.lookUp(table, keys);
    for (const key of keys) (holding.has(key) ? this.counted : this.lookedUp[table])?.add(key);
  }

  private async verified(keys: number[]): Promise<Record<TextTable, RowsBySession>> {
    for (const table of TEXT_TABLES) await this.lookUp(table, keys);
    return this.found;
  }

  private uncommon(term: Term): Pick<Clue, TextTable> {
    const chat = uncommonMessages(this.context, "chat", term.query("chat"));
    const query = term.query("tools");
    const isShortPrefix =
      hasSlowPrefix("tools", query) &&
      leavesOf(query).some((leaf) => "token" in leaf && leaf.prefix && leaf.token.length < SHORTEST_TOOL_PREFIX);
    const mayBeFew = chat && TOOLS_PER_CHAT * countRows(chat) < COMMON && !isShortPrefix;
    const tools = mayBeFew ? uncommonMessages(this.context, "tools", query) : undefined;
    return { chat: chat && this.allowed(chat), tools: tools && this.allowed(tools) };
  }

  private allowed(found: RowsBySession): RowsBySession {
    return this.excluded.size ? mapRows(found, (rows, key) => difference(rows, this.excluded.get(key))) : found;
  }

  /** A title that is only the first prompt has that prompt's time. */
  private labelsInScope(labels: LabelMatches): LabelMatches {
    const { catalog, scope } = this.context;
    if (scope.sinceMs <= 0) return labels;
    const isInPeriod = ([key, field]: [number, string]): boolean => {
      const { titleRow, startedAtMs } = catalog.byKey.get(key)!;
      return field !== "name" || titleRow === undefined || startedAtMs >= scope.sinceMs;
    };
    return new Map([...labels].filter(isInPeriod));
  }

  /** Leftoff's own output is no clue, and nor is a title made of it. */
  private clueOf(labels: LabelMatches, found: Pick<Clue, TextTable>): Clue {
    const clue: Clue = { term: this.term.key, weight: 1, labels, ...found };
    for (const table of TEXT_TABLES) {
      for (const [key, echoes] of echoesIn(this.context, table)) {
        const rows = found[table]?.get(key);
        if (!rows) continue;
        if (clue[table] === found[table]) clue[table] = new Map(found[table]);
        const original = difference(rows, echoes);
        if (original.length) clue[table]!.set(key, original);
        else clue[table]!.delete(key);
        if (!includesRow(echoes, this.context.catalog.byKey.get(key)?.titleRow ?? -1)) continue;
        if (clue.labels === labels) clue.labels = new Map(labels);
        clue.labels.delete(key);
      }
    }
    return clue;
  }

  /** A word that several conversations use is no typo. */
  private allowTypos(chat: RowsBySession | undefined): void {
    const { word, decided } = this.term;
    if (!word || !decided || !chat || this.labels.size || picksMessages(this.context.scope)) return;
    if (chat.size > (word.token.length > 5 ? 2 : 0)) return;
    const { matches, words } = matchLabelsWithTypos(this.context.catalog, word.token);
    [this.labels, this.typos] = [this.labelsInScope(matches), words];
    if (this.labels.size) this.clues.push({ term: this.term.key, weight: 0.05, labels: this.labels });
  }
}
