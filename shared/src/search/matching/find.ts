/** Finds where text stands in a text. */
import type { Range } from "../../api";
import { isEdge, type Edge, type FoldedText } from "./folded-text";

export function findText(
  text: FoldedText,
  wanted: string | RegExp,
  matchCase: boolean,
  edges: [Edge, Edge],
  limit: number,
): Range[] {
  const searched = matchCase ? text.original : text.folded;
  const ranges: Range[] = [];
  for (let from = 0; ranges.length < limit;) {
    let at: number;
    let length: number;
    if (typeof wanted === "string") [at, length] = [searched.indexOf(wanted, from), wanted.length];
    else {
      wanted.lastIndex = from;
      const match = wanted.exec(searched);
      [at, length] = [match?.index ?? -1, match?.[0].length ?? 0];
    }
    if (at < 0 || length === 0) break;
    const range: Range = matchCase ? [at, at + length] : [text.originalIndex(at), text.originalIndex(at + length)];
    const fits = isEdge(text.original, range[0], edges[0]) && isEdge(text.original, range[1], edges[1]);
    if (fits) ranges.push(range);
    from = at + (fits ? length : 1);
  }
  return ranges;
}

export function sharedStart(forms: string[]): string {
  let start = forms[0]!;
  while (!forms.every((form) => form.startsWith(start))) start = start.slice(0, -1);
  return start;
}

/** `forms` has the word itself first. All are found in one pass, by the start that they share. */
export function findForms(text: FoldedText, start: string, forms: string[], isOpen: boolean, limit: number): Range[] {
  const { folded, original } = text;
  const ranges: Range[] = [];
  for (let at = folded.indexOf(start); at >= 0 && ranges.length < limit; at = folded.indexOf(start, at + 1)) {
    const from = text.originalIndex(at);
    if (!isEdge(original, from, "part")) continue;
    let to = 0;
    for (const form of forms) {
      const end = folded.startsWith(form, at) ? text.originalIndex(at + form.length) : 0;
      if (end > to && ((isOpen && form === forms[0]) || isEdge(original, end, "part"))) to = end;
    }
    if (to) ranges.push([from, to]);
  }
  return ranges;
}

/** Sorted, with overlaps joined. */
export function mergeRanges(ranges: Range[]): Range[] {
  const merged: Range[] = [];
  for (const [start, end] of ranges.toSorted((a, b) => a[0] - b[0])) {
    const last = merged.at(-1);
    if (last && start <= last[1]) last[1] = Math.max(last[1], end);
    else if (end > start) merged.push([start, end]);
  }
  return merged;
}
