import { oneLine } from "@leftoff/shared";

/**
 * One line that the editor shows as written. Labels draw `$(name)` as an icon; notifications, and the hovers of
 * quick pick rows, make a link or an image of `[text](target)`. An invisible word joiner breaks up both.
 */
export function inert(text: string): string {
  return oneLine(text).replace(/(?<=[$\]])\(/g, "\u2060(");
}
