import { type Json, asObject, asObjects, asText, contentText } from "../json";
import { readCall } from "./calls";
import { readServerResult } from "./results";
import { type Step, say } from "./state";
import { noteUnknownBlocks } from "./unknown";
import { readUsage } from "./usage";

const REPLY_BLOCKS = new Set<unknown>(["text", "thinking", "redacted_thinking"]);

export function readAssistant(record: Json, step: Step): void {
  const message = asObject(record.message);
  if (record.isApiErrorMessage === true) {
    say(step, 0, { role: "agent", kind: "tool-output", text: contentText(message.content), tool: "API", failed: true });
    return;
  }
  if (message.model === "<synthetic>") return;

  const blocks = typeof message.content === "string" ? [{ type: "text", text: message.content }] : message.content;
  asObjects(blocks).forEach((block, index) => {
    const { type, text, thinking } = block;
    if (/^(?:\w+_)?tool_use$/.test(asText(type) ?? "")) readCall(block, index, step);
    else if (asText(type)?.endsWith("_tool_result")) readServerResult(block, index, step);
    else if (type === "thinking") say(step, index, { role: "agent", kind: "thinking", text: asText(thinking) ?? "" });
    else if (type === "text" && text !== "(no content)")
      say(step, index, { role: "agent", kind: "text", text: asText(text) ?? "" });
    else noteUnknownBlocks([block], REPLY_BLOCKS, step);
  });
  readUsage(record, message, step);
}
