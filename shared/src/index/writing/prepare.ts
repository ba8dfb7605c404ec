/** The work on a batch that needs no database, so that it can run beside the writer. */
import { deflateRawSync } from "node:zlib";
import type { Entry, MessageEntry } from "../../agents/entries";
import { LIMITS } from "../../base/limits";
import { indexedText, MARKERS } from "../../base/words";
import { isChat } from "../file";
import { isEcho } from "./own-output";
import { createTokenizer, type Tokenized } from "./tokenizer";

const SHORTEST_COMPRESSED = 256;

let tokenize: ReturnType<typeof createTokenizer> | undefined;

/** Makes the compiler name a field that a copy leaves out. */
type WithEveryField<Shape> = { [Field in keyof Required<Shape>]: Shape[Field] };

/** One that still has its locator is not copied into the index. */
export interface PreparedMessage extends WithEveryField<MessageEntry> {
  isEcho: boolean;
  words: Words | undefined;
}

export type PreparedEntry = Exclude<Entry, MessageEntry> | PreparedMessage;

/** What the index takes from a message's text. */
export interface Words {
  /** Joined by spaces. */
  tokens: string;
  /** Equal for identical texts. */
  digest: number;
  copy?: string | Uint8Array;
  /** It was longer than the limit. */
  isCut: boolean;
}

/** `echoing` holds the tools and threads whose next output is Leftoff's own. */
export function prepare(entries: Entry[], echoing: Set<string>, canRecall: boolean): PreparedEntry[] {
  return withoutReplaced(entries).map((entry) =>
    entry.type === "message" ? prepareMessage(entry, echoing, canRecall) : entry,
  );
}

/** Readers give messages many shapes. The code that follows runs faster on one. */
// prettier-ignore
function prepareMessage(message: MessageEntry, echoing: Set<string>, canRecall: boolean): PreparedMessage {
  const { type, id, role, kind, form, text, callId, at, origin, inherited, rewound, subagentId, tool, failed, turn, line } = message;
  const locator = canRecall && !isChat(message) ? message.locator : undefined;
  return {
    type, id, role, kind, form, text, callId, at, origin, inherited, rewound, subagentId, tool, failed, turn, line, locator,
    edits: locator ? undefined : message.edits, isEcho: isEcho(message, echoing), words: undefined,
  };
}

/** Each line of a reply repeats its usage, and each reply states the context. Only the last of them counts. */
function withoutReplaced(entries: Entry[]): Entry[] {
  const lastUsages = new Map<string, Entry>();
  for (const entry of entries) if (entry.type === "usage") lastUsages.set(entry.id, entry);
  const lastContext = entries.findLast((entry) => entry.type === "facts" && entry.facts.context);
  return entries.filter((entry) => {
    if (entry.type === "usage") return entry === lastUsages.get(entry.id);
    return entry.type !== "facts" || entry === lastContext || Object.keys(entry.facts).join() !== "context";
  });
}

/** Most texts are their own `indexedText`, and the tokenizer sees that in passing. */
function tokenizeIndexed(whole: string, isToolText: boolean): [text: string, found: Tokenized] {
  tokenize ??= createTokenizer();
  const mayBeClean = whole.length <= LIMITS.messageLength && !whole.includes("\x1b");
  const found = mayBeClean ? tokenize(whole, isToolText) : undefined;
  const text = found?.isPlain ? whole : indexedText(whole);
  return [text, found && text === whole ? found : tokenize(text, isToolText)];
}

export function wordsOf(message: PreparedMessage): Words {
  const { kind, locator } = message;
  const isCut = message.text.length > LIMITS.messageLength;
  const [text, { tokens, checksum }] = tokenizeIndexed(message.text, !isChat(message));
  const markers = `${kind === "text" || kind === "command" ? "" : MARKERS[kind]} ${message.isEcho ? MARKERS.echo : ""}`;
  const isPlain = isChat(message) || text.length < SHORTEST_COMPRESSED;
  const copy = locator ? undefined : isPlain ? text : new Uint8Array(deflateRawSync(text, { level: 1 }));
  return { tokens: tokens + markers, digest: text.length * 2 ** 31 + (checksum >>> 1), copy, isCut };
}

/** Does that work ahead of the writer. The words take the text's place. */
export function takeWords(message: PreparedMessage): void {
  message.words = wordsOf(message);
  message.text = "";
}
