import fs from "node:fs";
import { crc32 } from "node:zlib";
import { digest } from "./digest";
import { readBytes } from "./files";
import type { Source } from "./format";
import { isCompressed, plainChunks } from "./lines";

const END_BYTES = 512;
/** A checksum takes about a millisecond for each megabyte, so that of a larger file is not compared at every append. */
const ALWAYS_COMPARED_BYTES = 32 * 2 ** 20;
const COMPARE_EVERY_MS = 60_000;

/** A file as it was when a reading began. */
export interface Snapshot {
  identity: string;
  sizeBytes: number;
  modifiedAtMs: number;
}

/** Stands for a plain file's first `length` bytes. */
interface Fingerprint {
  length: number;
  checksum: number;
  /** Only for a large file: a digest of both ends, and the file's time when the checksum was last compared. */
  ends?: string;
  comparedAtMs?: number;
}

/** How far a file has been read. */
export interface Position extends Snapshot {
  offset: number;
  /** The number of newlines before `offset`. */
  lines: number;
  /** Of the bytes before `offset`, and any that were read beyond it. Absent where reading cannot go on after a change. */
  fingerprint?: Fingerprint;
  finished: boolean;
}

export function snapshotOf({ path, variant = "" }: Source): Snapshot {
  const { ino, size, mtimeMs } = fs.statSync(path);
  return { identity: digest(`${path}\0${ino}\0${variant}`), sizeBytes: size, modifiedAtMs: mtimeMs };
}

function checksumOf(file: string, start: number, end: number, checksum = 0): number {
  for (const chunk of plainChunks(file, start, end)) checksum = crc32(chunk, checksum);
  return checksum;
}

function endsOf(file: string, length: number): string {
  const span = Math.min(length, END_BYTES);
  return digest(readBytes(file, 0, span).toString("latin1") + readBytes(file, length - span, span).toString("latin1"));
}

function isComparisonDue({ comparedAtMs }: Fingerprint, { modifiedAtMs }: Snapshot): boolean {
  return comparedAtMs === undefined || Math.abs(modifiedAtMs - comparedAtMs) >= COMPARE_EVERY_MS;
}

const NOTHING_READ: Fingerprint = { length: 0, checksum: 0 };

/** Takes in a chunk of the file while it is at hand, which saves reading it twice. */
export function extendFingerprint(position: Position, chunk: Buffer, start: number): void {
  const { fingerprint: before = NOTHING_READ } = position;
  const length = start + chunk.length;
  if (start > before.length || length <= before.length) return;
  position.fingerprint = { ...before, length, checksum: crc32(chunk.subarray(before.length - start), before.checksum) };
}

/** The position's fingerprint, reaching at least to its offset. */
export function fingerprintOf(file: string, position: Position): Fingerprint {
  const { offset, fingerprint: before = NOTHING_READ } = position;
  const length = Math.max(offset, before.length);
  const checksum = length > before.length ? checksumOf(file, before.length, length, before.checksum) : before.checksum;
  if (length <= ALWAYS_COMPARED_BYTES) return { length, checksum };
  const comparedAtMs = isComparisonDue(before, position) ? position.modifiedAtMs : before.comparedAtMs;
  return { length, checksum, ends: endsOf(file, length), comparedAtMs };
}

export function isUnchanged(position: Position, now: Snapshot): boolean {
  const { identity, sizeBytes, modifiedAtMs } = position;
  return identity === now.identity && sizeBytes === now.sizeBytes && modifiedAtMs === now.modifiedAtMs;
}

/** A file that was written without growing has been edited somewhere, so that does not count. */
export function hasOnlyGrown(file: string, position: Position, now: Snapshot): boolean {
  const { identity, sizeBytes, offset, fingerprint } = position;
  if (identity !== now.identity || now.sizeBytes <= sizeBytes || !fingerprint) return false;
  const isIntact = isComparisonDue(fingerprint, now)
    ? fingerprint.checksum === checksumOf(file, 0, fingerprint.length)
    : fingerprint.ends === endsOf(file, fingerprint.length);
  // A record that was taken before its newline came must not have had more written onto its line.
  return isIntact && (offset === 0 || /\n|\r$/.test(readBytes(file, offset - 1, 2).toString("latin1")));
}

/** Whether a file merely continues its copy. Records carry ids and times, so the copy's two ends settle that. */
export function beginsWith(file: string, copy: string): boolean {
  if (isCompressed(file) || isCompressed(copy)) return false;
  try {
    const { size } = fs.statSync(copy);
    return endsOf(copy, size) === endsOf(file, size);
  } catch {
    // Reading it will report the fault.
    return false;
  }
}

/** The copies that may hold something which `main` lacks. */
export function divergentCopies(main: string, copies: string[]): string[] {
  return copies.filter((copy) => !beginsWith(main, copy));
}
