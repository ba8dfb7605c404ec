import { stripVTControlCharacters } from "node:util";

// Control characters, and the overrides that reorder text on screen. Tabs and line ends stay.
// eslint-disable-next-line no-control-regex
const CONTROLS = /[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;

/** Well-formed text with nothing in it that a terminal would act on. */
export function printable(text: string): string {
  return (text.search(CONTROLS) < 0 ? text : stripVTControlCharacters(text).replace(CONTROLS, "")).toWellFormed();
}

export function oneLine(text: string): string {
  return printable(text).replace(/\s+/g, " ").trim();
}

/** A slice that never splits a surrogate pair. */
export function sliceWhole(text: string, start: number, end: number): string {
  return text.slice(boundary(text, start), boundary(text, end));
}

/** The nearest place at or before `index` where the text can be cut. */
export function boundary(text: string, index: number): number {
  return index > 0 && (text.charCodeAt(index) & 0xfc00) === 0xdc00 ? index - 1 : index;
}

export function truncate(text: string, maxLength: number): string {
  return text.length <= maxLength ? text : `${sliceWhole(text, 0, Math.max(0, maxLength - 1)).trimEnd()}…`;
}

/** "1 file", "1,284 files". */
export function plural(count: number, one: string, many = `${one}s`): string {
  return `${withCommas(count)} ${count === 1 ? one : many}`;
}

/** `toLocaleString` would load the ICU data, which takes longer than a search. */
export function withCommas(count: number): string {
  return String(Math.round(count)).replace(/\B(?=(\d{3})+$)/g, ",");
}
