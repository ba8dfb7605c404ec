import type { Entry, Facts } from "./entries";
import type { Json } from "./json";

/** One of a session's files of JSON lines. */
export interface Source {
  /** Unique in the session and the same at every reading. The transcript itself has the key "". */
  key: string;
  path: string;
  /** Whatever else decides how the file is read. When it changes, the session is read afresh. */
  variant?: string;
  /** Reading stops before the first record for which this holds. */
  until?(record: Json): boolean;
  /** Finds the offset at which the file's own records begin. If the file changes, the session is read afresh. */
  findStart?(): Promise<number>;
  /** The file is one of several copies: a record that an earlier copy holds is left out. */
  isCopy?: boolean;
}

export interface RecordContext<State, From extends Source = Source> {
  /** Plain data that is carried from record to record and saved in the cursor. Keep it small. */
  state: State;
  source: From;
  /** The record's line, in the transcript itself. */
  line?: number;
  /** A message gets its line, and its text is made well-formed. One past `LIMITS.messageLength` has lost its end. */
  add(entry: Entry): void;
  /**
   * The locator for a text of this record; undefined when it could not be read back quickly. To read it back, the
   * record is read again with a fresh state, and must then ask for the same text to be located.
   */
  locate(text: string): string | undefined;
}

/** How to turn the records of append-only files into entries. `readRecords` and `readLocatedTexts` do the rest. */
export interface Format<State, From extends Source = Source> {
  start(): State;
  /** Whether a line can be left unparsed, from its first bytes. It must be one that `read` would ignore. */
  skips?(head: string, line: Buffer, source: From): boolean;
  /** The line without long text that `read` would ignore. If that is not JSON, the whole line is read. */
  abridge?(head: string, line: Buffer): Buffer | undefined;
  /** What a record shares with itself in another copy of the file. Without one, the whole line has to be the same. */
  identityOf?(record: Json): string | undefined;
  read(record: Json, context: RecordContext<State, From>): void;
  /** Runs at the end of every reading, even when nothing was appended, for what is recorded beside the files. */
  finish?(state: State, add: (entry: Entry) => void): void;
  /** Whether something that was read only stood in for what may since have been written. All is then read afresh. */
  isProvisional?(state: State): boolean;
}

// Only plain values may come first, so the field cannot be one of a nested object or a part of some text.
const LEADING_TYPE = /^\{(?:"\w+":(?:"[^"\\]*(?:\\.[^"\\]*)*"|[\w.-]+),)*?"type":"([\w-]+)"/;

/** A record's own `type`, when the start of its line shows it. */
export function leadingType(head: string): string | undefined {
  return LEADING_TYPE.exec(head)?.[1];
}

/** Adds to a list in the state, which forgets its oldest items. */
export function pushRecent<Item>(list: Item[], item: Item, maxLength: number): void {
  if (list.push(item) > maxLength) list.shift();
}

/** Adds the facts that differ from those in `known`, and puts them there. An undefined value changes nothing. */
export function noteFacts(known: Facts, facts: Facts, add: (entry: Entry) => void): void {
  let changed: Facts | undefined;
  for (const name of Object.keys(facts) as (keyof Facts)[]) {
    if (facts[name] !== undefined && facts[name] !== known[name]) changed = { ...changed, [name]: facts[name] };
  }
  if (!changed) return;
  Object.assign(known, changed);
  add({ type: "facts", facts: changed });
}
