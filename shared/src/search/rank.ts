/**
 * From evidence to order. Each sum below is over the query's terms, and is divided by the sum of their rarities:
 *
 *   words     Σ rarity × sat(weighted count ÷ the session's length + its labels): BM25F over the conversation
 *   tools     Σ rarity in tool text × sat(count there ÷ length)
 *   held      Σ rarity of the terms that it has anywhere. A long session has many by chance
 *   exchange  Σ rarity × sat(weighted count), in its best exchange
 *   message   Σ rarity of the terms in its fullest message
 *
 *   score = (words + 0.15 tools + 0.1 held⁴ ÷ length + 0.3 exchange + 0.1 message² + (quoted ÷ 5)² + 3 lead) × lift
 *
 * sat(n) = n ÷ (n + half). `quoted` is how many words of a pasted query it has in a row (see quotations.ts). `lift` is a
 * few percent each for being recent, pinned, in this repository or branch, and for words that stand side by side.
 * `lead` is how much closer in meaning it is than other sessions (see retrieve/meaning.ts), and 0 while that is off.
 */
import { DAY_MS } from "../base/period";
import { TEXT_TABLES, type TextTable } from "../index/file";
import { eachGroup, fullestRows, NO_ROWS, type Rows, type RowsBySession } from "../index/row-lists";
import { exchangeOf, firstRow, isPromptRow, POSITIONS } from "../index/rows";
import type { Catalog, Listing } from "../sessions/catalog";
import { Proximity } from "./proximity";
import type { LabelField, LabelMatches } from "./retrieve/label-text";
import type { Closeness } from "./retrieve/meaning";
import { COMMON, countRows } from "./retrieve/messages";

/** What one occurrence counts for. A subagent reads widely, so its words say little about the session. */
const WEIGHTS = { prompt: 2.5, answer: 1, subagent: 0.2 };
const LABEL_WEIGHTS: Record<LabelField, number> = { name: 5, branch: 2, project: 0.5 };
/** The weighted count at which a term gives half of what it can. A subject comes up many times, and an error once. */
const HALVES = { session: 8, exchange: 3, tools: 1 };
const LENGTH_EFFECT = 0.85;
const SHARES = { tools: 0.15, held: 0.1, exchange: 0.3, message: 0.1, meaning: 3 };
const QUOTATION = 5;

const NEIGHBOUR_LIFT = 0.035;
const RECENCY_LIFT = 0.04;
const HALF_LIFE_MS = 14 * DAY_MS;
const PIN_LIFT = 1.06;
const SCRIPTED_LIFT = 0.1;
/** For a session whose conversation went on in an imported copy. */
const STALE_LIFT = 0.5;
const PROXIMITY_LIFTS: Record<Proximity, number> = {
  [Proximity.Elsewhere]: 1,
  [Proximity.Project]: 1.06,
  [Proximity.Folder]: 1.06,
  [Proximity.Branch]: 1.12,
};

/** Exchanges and messages are compared in only this many sessions, the best by their words. */
const CLOSELY_RANKED = 100;

/** Where one term, or one reading of it, was found. A table is left out when the term is common there. */
export interface Clue {
  term: string;
  weight: number;
  labels: LabelMatches;
  chat?: RowsBySession;
  tools?: RowsBySession;
}

export interface WeighedClue extends Clue {
  rarity: number;
  toolRarity: number;
}

export interface Ranked {
  listing: Listing;
  score: number;
}

type History = Pick<Catalog, "listings" | "messageCount">;

interface Setting {
  history: History;
  proximity(listing: Listing): Proximity;
  /** How many neighbours of a pasted query the session has side by side in one message. */
  quoted(key: number): number;
  meaning?: Pick<Closeness, "lead" | "bestLead">;
  nowMs: number;
}

const rarityOf = (count: number, total: number): number =>
  Math.log(1 + (Math.max(0, total - count) + 0.5) / (count + 0.5));
const saturated = (count: number, half: number): number => count / (count + half);
const squared = (number: number): number => number * number;

/** Rarity is counted in messages, but in sessions for tool text, where one file may be read a hundred times. */
export function weigh(clues: Clue[], { listings: all, messageCount }: History): WeighedClue[] {
  const messages = messageCount + 1;
  const toolScale = rarityOf(1, messages) / rarityOf(1, all.length);
  return clues.map((clue) => {
    const { labels, chat, tools, weight } = clue;
    const rarity = rarityOf(Math.max(labels.size, chat ? countRows(chat) : COMMON), messages);
    const toolRarity = tools ? Math.min(rarity, toolScale * rarityOf(tools.size, all.length)) : 0;
    return { ...clue, rarity: weight * rarity, toolRarity: weight * toolRarity };
  });
}

function weightedCount(rows: Rows, key: number, start = 0, end = rows.length): number {
  if (start === end) return 0;
  const firstOfSubagents = firstRow(key) + POSITIONS;
  let count = 0;
  for (let at = start; at < end; at++)
    count +=
      rows[at]! >= firstOfSubagents ? WEIGHTS.subagent : isPromptRow(rows[at]!) ? WEIGHTS.prompt : WEIGHTS.answer;
  return count;
}

const rowsOf = (clues: Clue[], table: TextTable, key: number): Rows[] =>
  clues.map((clue) => clue[table]?.get(key) ?? NO_ROWS);

function bestExchange(clues: WeighedClue[], key: number): number {
  const lists = rowsOf(clues, "chat", key);
  let best = 0;
  eachGroup(lists, exchangeOf, (_, starts, ends) => {
    let score = 0;
    for (let at = 0; at < lists.length; at++)
      score += clues[at]!.rarity * saturated(weightedCount(lists[at]!, key, starts[at], ends[at]), HALVES.exchange);
    best = Math.max(best, score);
  });
  return best;
}

/** Such as the ids and line numbers in a pasted error. */
const isNowhere = ({ labels, chat, tools }: Clue): boolean =>
  labels.size === 0 && chat?.size === 0 && tools?.size === 0;

function liftOf(listing: Listing, { proximity, nowMs }: Setting): number {
  const { lastActiveAtMs, pinned, scripted } = listing;
  const recency = 1 + (RECENCY_LIFT * HALF_LIFE_MS) / (HALF_LIFE_MS + Math.max(0, nowMs - lastActiveAtMs));
  return recency * PROXIMITY_LIFTS[proximity(listing)] * (pinned ? PIN_LIFT : 1) * (scripted ? SCRIPTED_LIFT : 1);
}

/** A session that is not yet embedded is taken to be as close as its words say, so that the newest does not sink. */
function leadOf(key: number, words: number, { meaning }: Setting): number {
  return meaning ? (meaning.lead(key) ?? Math.min(1, 2 * words) * meaning.bestLead) : 0;
}

/** All but the exchange and the message, before the lift. */
function roughScore({ key, messageCount }: Listing, clues: WeighedClue[], whole: number, setting: Setting): number {
  const { history } = setting;
  const length =
    1 - LENGTH_EFFECT + (LENGTH_EFFECT * messageCount * history.listings.length) / (history.messageCount + 1);
  let words = 0;
  let held = 0;
  for (let at = 0; at < clues.length; at++) {
    const { labels, chat, tools, rarity, toolRarity } = clues[at]!;
    const label = labels.get(key);
    const inChat = chat?.get(key);
    const inTools = tools?.get(key);
    if (label || inChat) {
      const count = (inChat ? weightedCount(inChat, key) / length : 0) + (label ? LABEL_WEIGHTS[label] : 0);
      words += rarity * saturated(count, HALVES.session);
      held += rarity;
    } else if (inTools) held += toolRarity;
    if (inTools) words += SHARES.tools * toolRarity * saturated(inTools.length / length, HALVES.tools);
  }
  const completeness = (SHARES.held * squared(squared(held / whole))) / Math.max(1, length);
  const meaning = SHARES.meaning * leadOf(key, words / whole, setting);
  return 1e-6 + words / whole + completeness + squared(setting.quoted(key) / QUOTATION) + meaning;
}

export function rank(listings: Listing[], clues: WeighedClue[], setting: Setting): Ranked[] {
  const rarities = clues.map(({ rarity }) => rarity);
  // The small constants keep a session that has only common words above zero, so that lifts still order those.
  const whole = clues.reduce((sum, clue) => sum + (isNowhere(clue) ? 0 : clue.rarity), 1e-9);
  const copies = new Map(listings.filter((each) => each.importedFrom).map((copy) => [copy.importedFrom, copy]));
  const lift = (listing: Listing): number => {
    const isStale = copies.size > 0 && (copies.get(listing.id)?.lastActiveAtMs ?? 0) > listing.lastActiveAtMs;
    return liftOf(listing, setting) * (isStale ? STALE_LIFT : 1);
  };
  const scored = listings.map((listing) => ({
    listing,
    score: lift(listing) * roughScore(listing, clues, whole, setting),
  }));
  const leaders = scored.sort(byScore).splice(0, CLOSELY_RANKED);
  for (const leader of leaders) {
    const { key } = leader.listing;
    const exchange = bestExchange(clues, key) / whole;
    const message = Math.max(...TEXT_TABLES.map((table) => fullestRows(rowsOf(clues, table, key), rarities).weight));
    leader.score += lift(leader.listing) * (SHARES.exchange * exchange + SHARES.message * squared(message / whole));
  }
  return leaders.sort(byScore).concat(scored);
}

/** For a session whose best passage has been read, and has `sequence` of the query's neighbours side by side. */
export function liftedBySequence({ listing, score }: Ranked, sequence: number): Ranked {
  return { listing, score: score * (1 + NEIGHBOUR_LIFT * sequence) };
}

export function byScore(a: Ranked, b: Ranked): number {
  return b.score - a.score || b.listing.lastActiveAtMs - a.listing.lastActiveAtMs || a.listing.key - b.listing.key;
}
