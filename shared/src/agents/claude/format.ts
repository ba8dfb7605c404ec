import { digest } from "../digest";
import { type Format, type RecordContext, leadingType } from "../format";
import { type Json, asCount, asObject, asText, asTime, contentText, holdsText } from "../json";
import { readAssistant } from "./assistant";
import { relayedRecord, skipsProgress } from "./progress";
import { flushAbsorbed, readQueueOperation } from "./queue";
import { withoutRepeats } from "./repeats";
import { readDescription, readEnvelope } from "./session-facts";
import { type ClaudeSource, type State, type Step, startState } from "./state";
import { subagentOf } from "./subagents";
import { isKnownAttachment, isKnownSystemNote } from "./unknown";
import { readQueued, readTyped, readUser } from "./user";

/** Several of these repeat prompts, commands and output. */
const IGNORED =
  /^(?:api-request.*|file-history-.*|call-started|declined-call|mode|permission-mode|agent-(?:name|color|setting)|tools-used|atis-latch|last-prompt|cost-state|attribution-snapshot)$/;
const ATTACHMENT_TYPE = /^\{(?:"\w+":[^,{[]*,)*"attachment":\{"type":"(\w+)"/;

const CHAIN_TYPES = new Set<unknown>(["user", "assistant", "system", "attachment"]);

/** Most lines, and so known without finding which object the `type` belongs to. A wrong yes costs only time. */
const CONVERSATION = /"type":"(?:user|assistant|message)"/;

export const claudeFormat: Format<State, ClaudeSource> = {
  start: startState,
  identityOf: (record) => asText(record.uuid),
  skips(head, line, source) {
    if (CONVERSATION.test(head)) return false;
    const type = leadingType(head) ?? "";
    if (type === "progress") return skipsProgress(head, line, source);
    if (IGNORED.test(type)) return true;
    return head.includes('"attachment":') && isKnownAttachment(ATTACHMENT_TYPE.exec(head)?.[1]);
  },
  abridge: withoutRepeats,
  read(record, reading) {
    if (CHAIN_TYPES.has(record.type)) return readChained(record, reading);
    if (record.type === "progress") return readProgress(record, reading);
    const name = asText(record.type) ?? "(no type)";
    if (IGNORED.test(name) || reading.source.subagentId !== undefined) return;
    if (name === "queue-operation") readQueueOperation(record, reading);
    else if (!readDescription(record, reading))
      reading.add({ type: "unknown-record", name, holdsText: holdsText(record) });
  },
};

function readProgress(record: Json, reading: RecordContext<State, ClaudeSource>): void {
  const relayed = relayedRecord(record, reading);
  if (relayed && CHAIN_TYPES.has(relayed.type)) readChained(relayed, reading);
}

function readChained(record: Json, reading: RecordContext<State, ClaudeSource>): void {
  const { state, source, add, locate } = reading;
  const attachment = asObject(record.attachment);
  if (record.type === "attachment" && attachment.type !== "queued_command" && attachment.type !== "model") {
    if (isKnownAttachment(attachment.type) || !holdsText(attachment)) return;
    return add({ type: "unknown-record", name: `attachment/${asText(attachment.type)}`, holdsText: true });
  }
  const at = asTime(record.timestamp);
  const uuid = asText(record.uuid) ?? digest(`${source.sessionFolder.slice(-36)}${++state.unnamedCount}`);
  const subagentId = subagentOf(record, uuid, reading);
  if (subagentId !== undefined && state.warmups.includes(subagentId)) return;

  if (subagentId === undefined && isReplayed(record, uuid, at, state)) return;

  const copied = asText(asObject(record.forkedFrom).messageUuid);
  const step: Step = {
    state,
    source,
    add,
    locate,
    // A subagent's file may repeat records of its parent.
    id: source.subagentId === undefined ? uuid : `${source.subagentId}:${uuid}`,
    origin: copied ?? uuid,
    common: { at, subagentId, inherited: copied ? true : undefined },
  };
  if (record.type === "assistant" && subagentId === undefined) flushAbsorbed(state, add);
  if (record.type === "assistant") readAssistant(record, step);
  else if (record.type === "user") readUser(record, step);
  else if (subagentId !== undefined) return;
  else if (record.type === "system") readSystem(record, step);
  else if (attachment.type === "queued_command") readQueued(attachment, step);
  else state.wideWindow = asText(asObject(attachment.identity).modelId)?.includes("[1m]");
  if (subagentId !== undefined) return;
  state.lastId = uuid;
  readEnvelope(record, at, state, add);
}

/** A client that hands the history back on resuming has it appended again, with the same ids and times. */
function isReplayed({ type }: Json, uuid: string, at: number | undefined, state: State): boolean {
  if (type === "user" && (uuid === state.firstPromptId || state.turns.some(([, id]) => id === uuid)))
    state.replayedUntil = state.latestAt;
  if (at === undefined) return false;
  if (at <= (state.replayedUntil ?? 0)) return true;
  state.latestAt = Math.max(at, state.latestAt ?? 0);
  return false;
}

function readSystem(record: Json, step: Step): void {
  if (record.subtype === "local_command") {
    const text = contentText(record.content);
    if (text.startsWith("<command-")) readTyped(record, text, step);
  } else if (record.subtype === "compact_boundary") {
    step.add({ type: "compaction" });
    const { facts } = step.state;
    const usedTokens = asCount(asObject(record.compactMetadata).postTokens);
    if (usedTokens > 0)
      step.add({ type: "facts", facts: { context: (facts.context = { ...facts.context, usedTokens }) } });
  } else if (!isKnownSystemNote(record.subtype) && holdsText(record)) {
    step.add({ type: "unknown-record", name: `system/${asText(record.subtype)}`, holdsText: true });
  }
}
