/** The work on a batch that needs no database, so that it can run beside the writer. */
import { crc32, deflateRawSync } from "node:zlib";
import type { Entry, MessageEntry } from "../../agents/entries";
import { LIMITS } from "../../base/limits";
import { isChat } from "../index-file";
import type { Lexicon } from "../word-lists/lexicon";
import { indexedText, MARKERS, tokensOf } from "../words";
import { isEcho } from "./echo";

const SHORTEST_COMPRESSED = 256;

export interface PreparedMessage extends Omit<MessageEntry, "text"> {
  /** The tokens of a prompt or answer, joined by spaces, or the place of any other text in its batch's vocabulary. */
  searched: string | number;
  /** Equal for identical texts. */
  digest: number;
  /** Absent when the locator stands in for it. */
  stored?: string | Uint8Array;
  /** It was longer than the limit. */
  cut?: true;
}

export type PreparedEntry = Exclude<Entry, MessageEntry> | PreparedMessage;

/** `echoing` holds the tools and threads whose next output is Leftoff's own. */
export function prepare(entry: Entry, lexicon: Lexicon, echoing: Set<string>, canRecall: boolean): PreparedEntry {
  if (entry.type !== "message") return entry;
  const { text: whole, ...message } = entry;
  const text = indexedText(whole);
  const chat = isChat(entry);
  const markers = [
    // A subagent's task is written by the agent.
    entry.role === "user" && !entry.subagentId && MARKERS.user,
    entry.kind !== "text" && entry.kind !== "command" && MARKERS[entry.kind],
    isEcho(entry, echoing) && MARKERS.echo,
  ].filter((marker) => marker !== false);
  const prepared: PreparedMessage = Object.assign(message, {
    digest: text.length * 2 ** 31 + (crc32(text) >>> 1),
    searched: chat ? `${tokensOf(text).join(" ")} ${markers.join(" ")}` : lexicon.add(text, markers),
  });
  if (chat || !canRecall || !entry.locator) {
    prepared.locator = undefined;
    prepared.stored =
      chat || text.length < SHORTEST_COMPRESSED ? text : new Uint8Array(deflateRawSync(text, { level: 1 }));
  }
  if (whole.length > LIMITS.messageLength) prepared.cut = true;
  return prepared;
}
