/** Answers a lookup from the word lists of thinking and tool text. */
import type { Database } from "../base/sqlite";
import type { Snapshot } from "../store/reading/snapshot";
import { keyOf } from "../store/rows";
import {
  pagesBetween,
  pagesContaining,
  readLists,
  segmentsAfter,
  spansOf,
  type Segment,
} from "../store/word-lists/segments";
import type { Lookup, Need } from "./matching/needs";

/** A bit for each message of a segment. */
type Bits = Int32Array;

const isEmpty = (bits: Bits): boolean => bits.every((some) => some === 0);

function bitsOf(index: Database, segment: Segment, need: Need): Bits {
  const bits = new Int32Array((segment.messageCount >> 5) + 1);
  const set = (message: number): void => void (bits[message >> 5]! |= 1 << message);
  if ("token" in need) {
    const { token, prefix } = need;
    const pages = pagesBetween(index, segment, token, prefix ? `${token}\uffff` : token);
    readLists(pages, (word) => (prefix ? word.startsWith(token) : word === token) && set);
  } else if ("fragment" in need) {
    readLists(pagesContaining(index, segment, need.fragment), (word) => word.includes(need.fragment) && set);
  } else if ("any" in need) {
    for (const part of need.any) bitsOf(index, segment, part).forEach((some, at) => (bits[at]! |= some));
  } else {
    bits.fill(-1);
    for (const part of need.all)
      if (!isEmpty(bits)) bitsOf(index, segment, part).forEach((some, at) => (bits[at]! &= some));
  }
  return bits;
}

function rowsIn({ index, catalog }: Snapshot, segment: Segment, { need, unless }: Lookup): Float64Array {
  const bits = bitsOf(index, segment, need);
  if (isEmpty(bits)) return new Float64Array();
  if (unless) bitsOf(index, segment, unless).forEach((some, at) => (bits[at]! &= ~some));
  const rows: number[] = [];
  let message = 1;
  for (const [first, count] of spansOf(index, segment)) {
    // The words of a removed session stay until its segment is merged.
    for (let at = catalog.brief(keyOf(first)) ? 0 : count; at < count; at++)
      if (bits[(message + at) >> 5]! & (1 << (message + at))) rows.push(first + at);
    message += count;
  }
  return new Float64Array(rows);
}

/** The matching rows, a segment at a time and in no order. A merge between two steps may repeat some, but loses none. */
export function* toolRows(snapshot: Snapshot, lookup: Lookup): Generator<Float64Array> {
  const { index } = snapshot;
  for (let after = 0; ;) {
    const rows = index.transaction(() => {
      const [segment] = segmentsAfter(index, after, 1);
      after = segment?.id ?? after;
      return segment && rowsIn(snapshot, segment, lookup);
    }, "DEFERRED");
    if (!rows) return;
    yield rows;
  }
}
