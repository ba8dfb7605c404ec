import { boundaryOutsideSecrets } from "./secrets";

// Control characters, and the overrides that reorder text on screen. Tabs and line ends stay.
// eslint-disable-next-line no-control-regex
const CONTROLS = /[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;

// A control sequence, a string such as a link or a title, and a short escape. No part can hold an ESC, so each
// character is looked at once or twice. Node's stripVTControlCharacters takes quadratic time on an unfinished string.
// eslint-disable-next-line no-control-regex
const ESCAPES = /(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]|\x1b[\]PX^_][^\x07\x1b\x9c\n]*(?:[\x07\x9c]|\x1b\\)|\x1b[ -/]*[0-~]/g;

export function stripEscapes(text: string): string {
  return text.replace(ESCAPES, "");
}

/** Well-formed text with nothing in it that a terminal would act on. */
export function printable(text: string): string {
  return (text.search(CONTROLS) < 0 ? text : stripEscapes(text).replace(CONTROLS, "")).toWellFormed();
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
  return index > 0 && index < text.length && (text.charCodeAt(index) & 0xfc00) === 0xdc00 ? index - 1 : index;
}

/** The start of a text. It stops short of a secret that it would split, since half of one could no longer be masked. */
export function head(text: string, maxLength: number): string {
  return sliceWhole(text, 0, boundaryOutsideSecrets(text, maxLength));
}

/** `head`, with an ellipsis where something was left out. */
export function truncate(text: string, maxLength: number): string {
  return text.length <= maxLength ? text : `${head(text, Math.max(0, maxLength - 1)).trimEnd()}…`;
}

/** "1 file", "1,284 files". */
export function plural(count: number, one: string, many = `${one}s`): string {
  return `${withCommas(count)} ${count === 1 ? one : many}`;
}

/** `toLocaleString` would load the ICU data, which takes longer than a search. */
export function withCommas(count: number): string {
  return String(Math.round(count)).replace(/\B(?=(\d{3})+$)/g, ",");
}
