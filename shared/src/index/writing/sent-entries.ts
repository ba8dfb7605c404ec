/**
 * Entries as they pass between threads. An object is sent with the name of every field, set or not, which takes longer
 * than all of its values do. Most entries are messages, so those go as lists.
 */
import type { PreparedEntry, PreparedMessage } from "./prepare";

export type SentEntry = Exclude<PreparedEntry, PreparedMessage> | ReturnType<typeof valuesOf>;

// prettier-ignore
function valuesOf(message: PreparedMessage) {
  const { id, role, kind, form, text, callId, at, origin, inherited, rewound, subagentId, tool, failed, turn, line, locator, edits, isEcho, words } = message;
  return [
    id, role, kind, form, text, callId, at, origin, inherited, rewound, subagentId, tool, failed, turn, line, locator, edits, isEcho,
    words?.tokens, words?.digest ?? 0, words?.copy, words?.isCut ?? false,
  ] as const;
}

export function toSent(entry: PreparedEntry): SentEntry {
  return entry.type === "message" ? valuesOf(entry) : entry;
}

// prettier-ignore
function fromSent(sent: SentEntry): PreparedEntry {
  if ("type" in sent) return sent;
  const [
    id, role, kind, form, text, callId, at, origin, inherited, rewound, subagentId, tool, failed, turn, line, locator, edits, isEcho,
    tokens, digest, copy, isCut,
  ] = sent;
  return {
    type: "message", id, role, kind, form, text, callId, at, origin, inherited, rewound, subagentId, tool, failed, turn, line, locator,
    edits, isEcho, words: tokens === undefined ? undefined : { tokens, digest, copy, isCut },
  };
}

/** One at a time. Were a batch of them alive together, V8 would make later ones in its old space, where they pile up. */
export function* received(entries: Iterable<SentEntry>): Generator<PreparedEntry> {
  for (const sent of entries) yield fromSent(sent);
}
