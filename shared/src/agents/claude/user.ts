import { digest } from "../digest";
import { pushRecent } from "../format";
import { type Json, asObject, asObjects, asText, contentText } from "../json";
import { linksIn, makesLinks } from "../tools";
import { readResult, rememberCall, takeCall } from "./results";
import { type Step, say } from "./state";
import { classify } from "./typed";

const REMEMBERED_TURNS = 200;
/** Stands in for a call's id between a typed `!command` and its output. */
const TYPED_SHELL = "!";

export function readUser(record: Json, step: Step): void {
  const { content } = asObject(record.message);
  const blocks = asObjects(content);
  if (!blocks.some(({ type }) => type === "tool_result")) return readTyped(record, contentText(content), step);
  blocks.forEach((block, index) => {
    if (block.type === "tool_result") readResult(block, index, asObject(record.toolUseResult), step);
  });
}

/** Text that was typed while a tool ran never becomes a `user` record (2.1.358). */
export function readQueued(attachment: Json, step: Step): void {
  if (attachment.commandMode !== "prompt" || !isFromPerson(attachment)) return;
  const typed = classify(contentText(attachment.prompt));
  if (typed.kind === "prompt") addPrompt(typed.text, step);
}

export function readTyped(record: Json, text: string, step: Step): void {
  const parent = step.common.subagentId ? undefined : parentOf(record);
  if (parent !== undefined) noticeRewind(parent, step);
  if (record.isMeta === true || record.isCompactSummary === true) return;
  if (!step.common.subagentId && !isFromPerson(record)) return;
  const typed = classify(text);
  if (typed.kind === "noise") return;
  if (typed.kind === "shell-output") {
    say(step, 0, { role: "agent", kind: "tool-output", text: typed.text, tool: "Bash" });
    const call = takeCall(step.state, TYPED_SHELL);
    if (call) linksIn(typed.text, call.messageId).forEach(step.add);
    return;
  }
  if (parent !== undefined) pushRecent(step.state.turns, [parent, step.id], REMEMBERED_TURNS);
  if (typed.kind === "prompt") return addPrompt(typed.text, step);
  const messageId = say(step, 0, { role: "user", kind: "command", text: typed.text });
  if (typed.text.startsWith("!") && makesLinks(typed.text))
    rememberCall(step.state, { id: TYPED_SHELL, messageId, tool: "Bash" });
}

function isFromPerson({ origin, promptSource, isMeta }: Json): boolean {
  return (asText(asObject(origin).kind) ?? "human") === "human" && promptSource !== "system" && isMeta !== true;
}

function addPrompt(text: string, step: Step): void {
  say(step, 0, { role: "user", kind: "text", text });
  if (step.common.subagentId) return;
  step.state.promptCount++;
  step.state.firstPromptId ??= step.id;
  step.state.lastPromptAt = step.common.at;
}

/** A chain also starts anew after some faults, so a missing parent counts only on what is marked as the first turn. */
function parentOf({ parentUuid, turnPosition }: Json): string | undefined {
  if (typeof parentUuid === "string") return digest(parentUuid);
  return asObject(turnPosition).turnIndex === 1 ? "" : undefined;
}

/** Rewinding writes nothing: the next thing typed just has the same parent as the first prompt that was given up. */
function noticeRewind(parent: string, { id, state, add }: Step): void {
  const index = state.turns.findLastIndex((turn) => turn[0] === parent);
  const fromMessageId = state.turns[index]?.[1];
  if (fromMessageId === undefined || fromMessageId === id) return;
  state.turns.length = index;
  add({ type: "rewind", fromMessageId });
}
