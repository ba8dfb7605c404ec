import type { Batch } from "./agent";
import { digest } from "./digest";
import type { Entry } from "./entries";
import type { Format, RecordContext, Source } from "./format";
import type { Json } from "./json";
import { type Line, isBlank, isCompressed, openLines, parseLine } from "./lines";
import { withoutLongStringEnds } from "./long-strings";
import {
  type Position,
  type Snapshot,
  extendFingerprint,
  fingerprintOf,
  hasOnlyGrown,
  isUnchanged,
  snapshotOf,
} from "./position";
import { locatorOf } from "./locators";

/** Small, so that most texts are dropped before the garbage collector has had to move them. */
const BATCH_TEXT_LENGTH = 400_000;
const BATCH_BYTES = 16 * 2 ** 20;
/** What an entry weighs beside its text, so that a batch of empty ones is bounded too. */
const ENTRY_LENGTH = 100;
const HEAD_BYTES = 400;
/** A shorter line is parsed as quickly as it is ruled out. */
const WORTH_SKIPPING_BYTES = 512;
/** Two writers can leave two records on one line. The second must not be passed over in silence with the first. */
const SECOND_RECORD = Buffer.from('}{"');

interface Cursor<State> {
  /** By the source's key. */
  positions: Record<string, Position>;
  state: State;
}

/**
 * Implements `Agent.read` for a session of append-only files, which are read in the order given. Only what was
 * appended since `cursor` is read; if any file shrank, moved, vanished or was rewritten, all are read afresh.
 */
export async function* readRecords<State, From extends Source>(
  sources: From[],
  format: Format<State, From>,
  cursor: unknown,
): AsyncGenerator<Batch> {
  const files = sources.flatMap((source) => {
    try {
      return [{ source, now: snapshotOf(source) }];
    } catch (error) {
      if (source.key === "") throw error;
      return [];
    }
  });
  const saved = cursor as Cursor<State> | null | undefined;
  const reader =
    saved && !format.isProvisional?.(saved.state) && canGoOn(saved, files)
      ? new Reader(format, structuredClone(saved), false)
      : new Reader(format, { positions: {}, state: format.start() }, Boolean(saved));
  for (const { source, now } of files) yield* reader.readFile(source, now);
  yield reader.finish();
}

/** A key is a file's name, which may be that of a property that every object has. */
const slotOf = ({ key }: Source): string => `/${key}`;

function canGoOn({ positions }: Cursor<unknown>, files: { source: Source; now: Snapshot }[]): boolean {
  const begun = files.filter(({ source }) => positions[slotOf(source)]);
  if (begun.length !== Object.keys(positions).length) return false;
  return begun.every(({ source, now }) => {
    const position = positions[slotOf(source)] as Position;
    return (
      isUnchanged(position, now) || (!source.isCopy && !source.findStart && hasOnlyGrown(source.path, position, now))
    );
  });
}

function recordOf(bytes: Buffer | undefined): Json | undefined {
  return bytes?.length ? parseLine({ bytes: withoutLongStringEnds(bytes) }) : undefined;
}

class Reader<State, From extends Source> {
  private entries: Entry[] = [];
  private textLength = 0;
  private bytesRead = 0;
  /** The copy in which each record was first met. */
  private readonly firstMetIn = new Map<string, Source>();

  constructor(
    private readonly format: Format<State, From>,
    private readonly cursor: Cursor<State>,
    private restart: boolean,
  ) {}

  async *readFile(source: From, now: Snapshot): AsyncGenerator<Batch> {
    const before = this.cursor.positions[slotOf(source)];
    if (before?.finished && isUnchanged(before, now) && !source.isCopy) return;
    const position: Position = { offset: 0, lines: 0, ...before, ...now, finished: false };
    this.cursor.positions[slotOf(source)] = position;
    const sign = (): void => {
      if (!isCompressed(source.path)) position.fingerprint = fingerprintOf(source.path, position);
    };
    try {
      if (!before && source.findStart) position.offset = await source.findStart();
      const start = source.isCopy ? 0 : position.offset;
      for (const line of await openLines(source.path, start, now.sizeBytes, (chunk, at) =>
        extendFingerprint(position, chunk, at),
      )) {
        this.bytesRead += line.end - line.offset;
        const isRepeat = source.isCopy && this.isInEarlierCopy(source, line);
        if (line.end <= position.offset) continue;
        if (!isRepeat && !this.take(source, line, position.lines + 1)) break;
        position.offset = line.end;
        if (line.terminated) position.lines++;
        if (this.textLength < BATCH_TEXT_LENGTH && this.bytesRead < BATCH_BYTES) continue;
        sign();
        yield this.batch();
      }
      sign();
    } catch (error) {
      // A subagent's file that cannot be read costs only itself.
      if (source.key === "") throw error;
      delete position.fingerprint;
      if (!before?.finished) this.add({ type: "skipped-line" });
    }
    position.finished = true;
  }

  finish(): Batch {
    this.format.finish?.(this.cursor.state, (entry) => this.add(entry));
    return this.batch();
  }

  /** False when reading has to stop before this line. */
  private take(source: From, line: Line, lineNumber: number): boolean {
    const { bytes, terminated } = line;
    const isLong = terminated && bytes !== undefined && bytes.length > WORTH_SKIPPING_BYTES;
    const head = isLong ? bytes.toString("latin1", 0, HEAD_BYTES) : "";
    if (isLong && this.format.skips?.(head, bytes, source) && !bytes.includes(SECOND_RECORD)) return true;
    const record = (isLong && recordOf(this.format.abridge?.(head, bytes))) || recordOf(bytes);
    if (!record) {
      if (terminated && !isBlank(line)) this.add({ type: "skipped-line" });
      return terminated;
    }
    if (source.until?.(record)) return false;
    const reading: RecordContext<State, From> = {
      state: this.cursor.state,
      source,
      line: source.key === "" ? lineNumber : undefined,
      add: (entry) => this.add(entry, reading.line),
      locate: (text) => locatorOf(source, line, text),
    };
    this.format.read(record, reading);
    return true;
  }

  private isInEarlierCopy(source: Source, { bytes }: Line): boolean {
    if (!bytes) return false;
    const record = this.format.identityOf && parseLine({ bytes });
    const key = (record && this.format.identityOf?.(record)) ?? digest(bytes.toString().trim());
    const first = this.firstMetIn.get(key) ?? source;
    this.firstMetIn.set(key, first);
    return first !== source;
  }

  private add(entry: Entry, line?: number): void {
    if (entry.type === "message") {
      entry.text = entry.text.toWellFormed();
      entry.line ??= line;
      this.textLength += entry.text.length;
    }
    this.textLength += ENTRY_LENGTH;
    this.entries.push(entry);
  }

  private batch(): Batch {
    const { entries, bytesRead, restart } = this;
    this.entries = [];
    this.textLength = this.bytesRead = 0;
    this.restart = false;
    return { ...(restart && { restart }), entries, bytesRead, cursor: structuredClone(this.cursor) };
  }
}
