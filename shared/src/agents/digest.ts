import { hashOf } from "../base/hash";

/** A short key for a text, for cursors and locators. It tells texts apart and guards nothing. */
export function digest(text: string): string {
  const hash = hashOf(text);
  // Writing out two small integers is several times quicker than one large one.
  return ((hash / 2 ** 30) | 0).toString(36) + ((hash % 2 ** 30) | 0).toString(36);
}
