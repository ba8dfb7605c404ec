import { boundaryOutsideSecrets } from "../base/secrets";
import type { Hit, Message, Range, Snippet } from "../api";
import { boundary, printable } from "../base/text";
import { tableOf, type TextTable } from "../index/file";
import { cutMessage } from "../index/reading/messages";
import { splitByRanges } from "../present/markdown";
import { mergeRanges } from "./matching/find";
import { FoldedText } from "./matching/folded-text";
import type { Term } from "./matching/terms";
import { finishesInTime } from "./matching/time-limit";

const SNIPPET_LENGTH = 160;
/** Lists cut a snippet's end, so the match stays near its start. */
const LEAD_SHARE = 0.15;
const MAX_RANGES = 200;
const MAX_FAILED_HIGHLIGHTS = 3;
/** Room for a stop word or two between neighbours of the query. */
const MAX_GAP = 16;

export interface Passage {
  hit: Hit;
  /** The weights of the terms in it, less a little for those far from its start. */
  coverage: number;
  /** How many of the query's terms are followed, somewhere in the message, by the next one. */
  sequence: number;
}

/** The match that has the most of the query close after it. */
function bestStart(found: Range[][], weights: number[], reach: number): { start: number; coverage: number } {
  const best = { start: 0, coverage: 0 };
  const next = found.map(() => 0);
  for (const start of new Int32Array(found.flat().map((range) => range[0])).sort()) {
    let coverage = 0;
    for (let at = 0; at < found.length; at++) {
      const ranges = found[at]!;
      while (next[at]! < ranges.length && ranges[next[at]!]![0] < start) next[at]!++;
      const distance = (ranges[next[at]!]?.[0] ?? Infinity) - start;
      if (distance < reach) coverage += weights[at]! * (1 - distance / (4 * reach));
    }
    if (coverage > 1.02 * best.coverage) [best.start, best.coverage] = [start, coverage];
  }
  return best;
}

function countInSequence(found: Range[][]): number {
  const present = found.filter((ranges) => ranges.length);
  return present.filter((ranges, at) => {
    const following = present[at + 1] ?? [];
    let next = 0;
    return ranges.some(([, end]) => {
      while (next < following.length && following[next]![0] < end) next++;
      return (following[next]?.[0] ?? Infinity) - end <= MAX_GAP;
    });
  }).length;
}

/** A little before the match, at the start of a word. */
function windowStart(text: string, match: number, length: number): number {
  const earliest = match - Math.round(length * LEAD_SHARE);
  if (earliest <= 0) return 0;
  const space = text.slice(earliest - 1, match).search(/\s/);
  return boundary(text, earliest + Math.max(0, space));
}

function rangesWithin(lists: Range[][], text: string, start: number, end: number): Range[] {
  const clamp = (index: number): number => boundary(text, Math.min(Math.max(index, start), end)) - start;
  const within: Range[] = [];
  for (const ranges of lists)
    for (const range of ranges) if (range[0] < end && range[1] > start) within.push([clamp(range[0]), clamp(range[1])]);
  return mergeRanges(within);
}

function snippetAt(text: string, found: Range[][], match: number, length: number): Snippet {
  const start = windowStart(text, match, length);
  // White space collapses, so more is read than is shown.
  const end = boundary(text, Math.min(text.length, start + 3 * length));
  let snippet = start > 0 ? "…" : "";
  const ranges: Range[] = [];
  for (const piece of splitByRanges(text.slice(start, end), rangesWithin(found, text, start, end))) {
    const spaced = printable(piece.text).replace(/\s+/g, " ");
    if (snippet.length > length + 1) break;
    const shown = /^…?$| $/.test(snippet) ? spaced.trimStart() : spaced;
    if (piece.match) ranges.push([snippet.length, snippet.length + shown.length]);
    snippet += shown;
  }
  const kept = snippet.slice(0, boundary(snippet, length)).trimEnd();
  return {
    snippet: end < text.length || kept.length < snippet.trimEnd().length ? `${kept}…` : kept,
    ranges: rangesWithin([ranges], snippet, 0, kept.length),
  };
}

function hitOf(message: Message, snippet: Snippet): Hit {
  const { id, role, kind, at, subagent, subagentId, rewound, tool, line } = message;
  return {
    messageId: id,
    role,
    kind,
    ...snippet,
    at,
    ...(subagent && { subagent, subagentId }),
    ...(rewound && { rewound }),
    ...(tool && { tool }),
    ...(line && { line }),
  };
}

/** Shows where a query's terms are in texts. */
export class Highlighter {
  private failures = 0;

  constructor(
    private readonly terms: Term[],
    private readonly weights = terms.map(() => 1),
  ) {}

  /** Each term's matches. */
  rangesIn(original: string, table: TextTable): Range[][] {
    const text = new FoldedText(original);
    let found: Range[][] = [];
    const work = (): void => void (found = this.terms.map((term) => term.find(text, table, MAX_RANGES)));
    if (!this.terms.some((term) => term.unbounded)) work();
    else if (this.failures < MAX_FAILED_HIGHLIGHTS && !finishesInTime(work)) this.failures++;
    return found;
  }

  passageOf(message: Message, length = SNIPPET_LENGTH): Passage {
    const found = this.rangesIn(message.text, tableOf(message));
    const { start, coverage } = bestStart(found, this.weights, length * (1 - 2 * LEAD_SHARE));
    const hit = hitOf(message, snippetAt(message.text, found, start, length));
    return { hit, coverage, sequence: countInSequence(found) };
  }

  /** The whole of a label. */
  snippetOf(text: string): Snippet {
    return snippetAt(text, this.rangesIn(text, "chat"), 0, text.length);
  }

  /** A message with its matches, cut around the best of them if it is too long. */
  highlighted(message: Message, maxLength: number | undefined): Message {
    const { text } = message;
    const found = this.rangesIn(text, tableOf(message));
    const match = bestStart(found, this.weights, SNIPPET_LENGTH).start;
    const isCut = maxLength && text.length > maxLength && match > maxLength / 2;
    const start = isCut ? boundaryOutsideSecrets(text, windowStart(text, match, maxLength)) : 0;
    const cut = cutMessage(message, maxLength, start);
    return { ...cut, ranges: rangesWithin(found, text, start, start + cut.text.length) };
  }
}
