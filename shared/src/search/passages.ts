/** Finds, in each session, the passage that covers most of the query. */
import { TEXT_TABLES, type TextTable } from "../index/file";
import { readMessages } from "../index/reading/messages";
import { preferredRows } from "../index/reading/select-rows";
import { fullestRows, NO_ROWS } from "../index/row-lists";
import { keyOf } from "../index/rows";
import type { PassagePlace } from "../index/vectors";
import type { SearchContext } from "./context";
import type { ParsedQuery } from "./query/parse";
import { findQuotations } from "./quotations";
import { weigh, type WeighedClue } from "./rank";
import type { Evidence } from "./retrieve/evidence";
import { readPassage } from "./retrieve/meaning";
import { Highlighter, type Passage } from "./snippets";

/** A long log holds any few words by chance, so tool text is shown only when it covers clearly more. */
const TOOL_TEXT_WORTH = 0.7;
const TIES_COMPARED = 4;
/** For a term that adds nothing to a score. */
const LEAST_RARITY = 0.01;

export interface BestPassage extends Passage {
  row: number;
}

export class Passages {
  private readonly best = new Map<number, BestPassage | undefined>();
  private readonly rarities: number[];
  readonly clues: WeighedClue[];
  readonly highlighter: Highlighter;

  constructor(
    private readonly context: SearchContext,
    private readonly evidence: Evidence[],
    private readonly earliest = false,
  ) {
    this.clues = weigh(
      evidence.flatMap(({ clues }) => clues),
      context.catalog,
    );
    this.rarities = evidence.map(({ term }) =>
      this.clues.reduce((sum, clue) => sum + (clue.term === term.key ? clue.rarity : 0), LEAST_RARITY),
    );
    this.highlighter = new Highlighter(
      evidence.map(({ term }) => term),
      this.rarities,
    );
  }

  of(key: number): BestPassage | undefined {
    return this.best.get(key);
  }

  /** Returns the keys of the sessions that have a stretch of a pasted query. That stretch is then their passage. */
  async readQuotations(query: ParsedQuery, keys: number[]): Promise<Set<number>> {
    const quotations = await findQuotations(this.context, query, this, keys);
    quotations.forEach((passage, key) => this.best.set(key, passage));
    return new Set(quotations.keys());
  }

  /** Shows the passage that is closest in meaning, in place of the one with the most words. */
  async readClosest(key: number, place: PassagePlace): Promise<void> {
    const closest = await readPassage(this.context, key, place);
    if (closest) this.best.set(key, { ...this.highlighter.passageOf(closest.message), row: closest.row });
  }

  /** Their messages must have been looked up. */
  async read(keys: number[]): Promise<void> {
    const ties: Record<TextTable, number[]> = { chat: [], tools: [] };
    for (const key of keys.filter((each) => !this.best.has(each))) {
      this.best.set(key, undefined);
      const [chat, tools] = [this.fullest("chat", key), this.fullest("tools", key)];
      ties.chat.push(...this.compared(chat.rows));
      if (TOOL_TEXT_WORTH * tools.weight > chat.weight) ties.tools.push(...this.compared(tools.rows));
    }
    for (const table of TEXT_TABLES) {
      const rows = [...preferredRows(this.context.index, ties[table]).values()];
      for await (const { row, message } of readMessages(this.context.index, rows)) {
        const passage = this.highlighter.passageOf(message);
        const known = this.best.get(keyOf(row));
        if (!known || TOOL_TEXT_WORTH * passage.coverage > known.coverage)
          this.best.set(keyOf(row), { ...passage, row });
      }
    }
  }

  private compared(rows: number[]): number[] {
    return [...rows.slice(0, 1), ...(this.earliest ? [] : rows.slice(-TIES_COMPARED))];
  }

  /** A message that is a clue counts once more, so that the original beats an echo, and a whole word a prefix. */
  private fullest(table: TextTable, key: number): ReturnType<typeof fullestRows> {
    return fullestRows(
      [
        ...this.evidence.map((each) => each.rows(table, key)),
        ...this.clues.map((clue) => clue[table]?.get(key) ?? NO_ROWS),
      ],
      [...this.rarities, ...this.clues.map(({ rarity }) => rarity / 10)],
    );
  }
}
