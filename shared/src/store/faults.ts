import { codeOf, messageOf } from "../base/errors";

// Both SQLite drivers pass on SQLite's own words, but number their errors differently.
export function isDamage(error: unknown): boolean {
  return /malformed|not a database|corrupt|vtable constructor failed|invalid fts5 file|no such table|unsupported file format/i.test(
    messageOf(error),
  );
}

export function isBusy(error: unknown): boolean {
  return /database is (locked|busy)/i.test(messageOf(error));
}

/** SQLite reports some writes to a full disk as I/O errors. */
export function isDiskFull(error: unknown): boolean {
  return ["ENOSPC", "EDQUOT"].includes(String(codeOf(error))) || /disk is full|disk I\/O error/i.test(messageOf(error));
}
