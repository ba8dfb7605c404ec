import fs from "node:fs";
import { LIMITS } from "../base/limits";
import { openRegularFile } from "./files";
import { type Json, parseObject } from "./json";

export { readBytes } from "./files";

const NEWLINE = 0x0a;
const FIRST_CHUNK_BYTES = 64 * 1024;
const CHUNK_BYTES = 1024 * 1024;
/** Four bytes of zstd can stand for 128 KB, so this bounds what one step can unpack. */
const PACKED_STEP_BYTES = 1024;

export interface Line {
  /** Without its newline, and valid only until the next line is taken. Undefined past `LIMITS.lineBytes`. */
  bytes: Buffer | undefined;
  offset: number;
  /** Where the next line starts. */
  end: number;
  /** False for a last line with no newline, which may still be being written. */
  terminated: boolean;
}

export function isCompressed(file: string): boolean {
  return file.endsWith(".zst");
}

type ChunkListener = (chunk: Buffer, start: number) => void;

/** The lines of a plain or `.zst` file. Offsets count unpacked bytes. `end` and `onChunk` apply to plain files only. */
export async function openLines(
  file: string,
  start = 0,
  end = Infinity,
  onChunk?: ChunkListener,
): Promise<Iterable<Line>> {
  if (!isCompressed(file)) return splitLines(plainChunks(file, start, end, onChunk), start);
  const { Decompress } = await import("fzstd");
  return splitLines(unpackedChunks(file, start, Decompress), start);
}

/** The record on a line, whatever its line ending or byte-order mark. Undefined when it is not one. */
export function parseLine({ bytes }: Pick<Line, "bytes">): Json | undefined {
  return bytes && parseObject(bytes.toString());
}

export function isBlank({ bytes }: Line): boolean {
  return bytes !== undefined && bytes.length < 1024 && bytes.toString().trim() === "";
}

/** A file's header. Reading stops there. */
export async function firstRecord(file: string): Promise<Json | undefined> {
  for (const line of await openLines(file)) if (!isBlank(line)) return parseLine(line);
  return undefined;
}

/** One buffer serves file after file: making one for each of thousands costs more than reading them. */
let spareBuffer: Buffer | undefined;

/** Each chunk is valid only until the next is taken. */
export function* plainChunks(file: string, start: number, end: number, onChunk?: ChunkListener): Generator<Buffer> {
  const descriptor = openRegularFile(file);
  const buffer = spareBuffer ?? Buffer.allocUnsafe(CHUNK_BYTES);
  spareBuffer = undefined;
  try {
    for (let position = start; position < end;) {
      // Many callers want only the first line.
      const wanted = position === start ? FIRST_CHUNK_BYTES : CHUNK_BYTES;
      const length = fs.readSync(descriptor, buffer, 0, Math.min(wanted, end - position), position);
      if (length === 0) return;
      const chunk = buffer.subarray(0, length);
      onChunk?.(chunk, position);
      yield chunk;
      position += length;
    }
  } finally {
    spareBuffer = buffer;
    fs.closeSync(descriptor);
  }
}

function* unpackedChunks(
  file: string,
  start: number,
  Decompress: typeof import("fzstd").Decompress,
): Generator<Buffer> {
  const blocks: Buffer[] = [];
  let position = 0;
  const stream = new Decompress((block) => {
    blocks.push(Buffer.from(block.buffer, block.byteOffset, block.length).subarray(Math.max(0, start - position)));
    position += block.length;
  });
  for (const chunk of plainChunks(file, 0, Infinity)) {
    for (let from = 0; from < chunk.length; from += PACKED_STEP_BYTES) {
      // The stream keeps what it is given, and the chunk's memory is used again.
      stream.push(new Uint8Array(chunk.subarray(from, from + PACKED_STEP_BYTES)));
      yield* blocks.splice(0);
    }
  }
  stream.push(new Uint8Array(), true);
  yield* blocks;
}

function* splitLines(chunks: Iterable<Buffer>, start: number): Generator<Line> {
  let offset = start;
  // The beginning of a line that goes on in the next chunk.
  let carried = Buffer.alloc(0);
  let length = 0;
  const carry = (piece: Buffer): Buffer | undefined => {
    const from = length;
    length += piece.length;
    if (length > LIMITS.lineBytes) return undefined;
    if (length > carried.length) {
      const larger = Buffer.allocUnsafe(Math.min(length * 2, LIMITS.lineBytes));
      carried.copy(larger, 0, 0, from);
      carried = larger;
    }
    piece.copy(carried, from);
    return carried.subarray(0, length);
  };

  let unfinished: Buffer | undefined;
  for (const chunk of chunks) {
    let from = 0;
    for (let to; (to = chunk.indexOf(NEWLINE, from)) !== -1; from = to + 1) {
      const end = offset + length + (to - from) + 1;
      const piece = chunk.subarray(from, to);
      yield { bytes: length === 0 ? piece : carry(piece), offset, end, terminated: true };
      offset = end;
      length = 0;
    }
    unfinished = carry(chunk.subarray(from));
  }
  if (length > 0) yield { bytes: unfinished, offset, end: offset + length, terminated: false };
}
