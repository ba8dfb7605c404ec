/** Answers a lookup from the word lists of thinking and tool text. */
import type { Database } from "../base/sqlite";
import type { Snapshot } from "../store/reading/snapshot";
import { keyOf } from "../store/rows";
import { addBits, addList, dropBits, isEmpty, keepBits, messagesIn, noBits, type Bits } from "../store/word-lists/bits";
import {
  pagesBetween,
  pagesContaining,
  readyBits,
  segmentsAfter,
  spansOf,
  visitLists,
} from "../store/word-lists/segments";
import type { Page, Segment } from "../store/word-lists/segments";
import type { Lookup, Need } from "./matching/needs";

function bitsOf(index: Database, segment: Segment, need: Need): Bits {
  const bits = noBits(segment.messageCount);
  const addWords = (pages: Page[], prefix: string, isWanted: (word: string) => boolean): void =>
    visitLists(pages, prefix, (word, lists, start, end) => isWanted(word) && addList(bits, lists, start, end));
  if ("token" in need) {
    const { token, prefix } = need;
    const ready = prefix && readyBits(index, segment, token);
    if (ready) return ready;
    const pages = pagesBetween(index, segment, token, prefix ? `${token}\uffff` : token);
    addWords(pages, token, (word) => prefix || word === token);
  } else if ("fragment" in need) {
    addWords(pagesContaining(index, segment, need.fragment), "", (word) => word.includes(need.fragment));
  } else if ("any" in need) {
    for (const part of need.any) addBits(bits, bitsOf(index, segment, part));
  } else {
    bits.fill(-1);
    for (const part of need.all) if (!isEmpty(bits)) keepBits(bits, bitsOf(index, segment, part));
  }
  return bits;
}

function rowsIn({ index, catalog }: Snapshot, segment: Segment, { need, unless }: Lookup): Float64Array {
  const bits = bitsOf(index, segment, need);
  if (isEmpty(bits)) return new Float64Array();
  if (unless) dropBits(bits, bitsOf(index, segment, unless));
  const messages = messagesIn(bits);
  const rows = new Float64Array(messages.length);
  let [first, read, written] = [1, 0, 0];
  for (const [firstRow, count] of spansOf(index, segment)) {
    // The words of a removed session stay until its segment is merged.
    const isPresent = catalog.brief(keyOf(firstRow));
    for (; read < messages.length && messages[read]! < first + count; read++)
      if (isPresent) rows[written++] = firstRow + messages[read]! - first;
    first += count;
  }
  return rows.subarray(0, written);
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
