import { foldCharacter, isUnspaced, isWordCharacter, MAY_FOLD } from "../../base/words";

/** A text without case or accents, which can say where each of its places is in the original. */
export class FoldedText {
  private foldedText?: string;
  /** Where the two stop running in step: pairs of a folded place and its original. */
  private shifts?: [folded: number, original: number][];

  constructor(readonly original: string) {}

  get folded(): string {
    let drift = 0;
    return (this.foldedText ??= this.original
      .replace(MAY_FOLD, (character, at: number) => {
        const replacement = foldCharacter(character);
        if (replacement.length !== character.length) {
          drift += replacement.length - character.length;
          (this.shifts ??= []).push([at + character.length + drift, at + character.length]);
        }
        return replacement;
      })
      .toLowerCase());
  }

  originalIndex(index: number): number {
    const { shifts } = this;
    if (!shifts) return index;
    let low = 0;
    let high = shifts.length;
    while (low < high) {
      const middle = (low + high) >> 1;
      if (shifts[middle]![0] <= index) low = middle + 1;
      else high = middle;
    }
    const [folded, original] = shifts[low - 1] ?? [0, 0];
    return original + index - folded;
  }
}

/** "part" also breaks inside retryPolicy and retry_policy; "whole" does not. */
export type Edge = "anywhere" | "part" | "whole";

const isLowerCase = (code: number): boolean => code >= 97 && code <= 122;
const isLetter = (code: number): boolean => isLowerCase(code | 32);
const isSpaceOrStop = (code: number): boolean => code < 128 && !isLetter(code) && (code < 48 || code > 57);

export function isEdge(text: string, index: number, edge: Edge): boolean {
  if (edge === "anywhere" || index === 0 || index >= text.length) return true;
  // Nearly every place is plain ASCII, inside a word or beside a space or a stop.
  const left = text.charCodeAt(index - 1);
  const right = text.charCodeAt(index);
  if (isLetter(left) && isLowerCase(right)) return false;
  if (edge === "part" && (isSpaceOrStop(left) || isSpaceOrStop(right))) return true;
  const before = [...text.slice(Math.max(0, index - 2), index)].at(-1) ?? "";
  const after = text.slice(index, index + 3);
  if (isUnspaced(before) || isUnspaced(after)) return true;
  const joins = (character: string): boolean =>
    isWordCharacter(character) || (edge === "whole" && character.startsWith("_"));
  if (!joins(before) || !joins(after)) return true;
  return edge === "part" && (/[\p{Ll}\p{N}]/u.test(before) ? /^\p{Lu}/u : /^\p{Lu}\p{Ll}{2}/u).test(after);
}
