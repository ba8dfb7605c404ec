import type { UsageEntry } from "../entries";
import { type Json, asCount, asObject, asObjects, asText, contentText } from "../json";
import { readCall } from "./calls";
import { type Step, say } from "./state";

const WIDE_WINDOW_TOKENS = 1_000_000;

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
    if (type === "tool_use" || type === "server_tool_use") readCall(block, index, step);
    else if (type === "thinking") say(step, index, { role: "agent", kind: "thinking", text: asText(thinking) ?? "" });
    else if (type === "text" && text !== "(no content)")
      say(step, index, { role: "agent", kind: "text", text: asText(text) ?? "" });
  });

  const usage = usageOf(message, step);
  if (usage.input + usage.output + usage.cacheRead + usage.cacheWrite === 0) return;
  step.add(usage);
  if (step.common.subagentId) return;
  const isWide = step.state.wideWindow || asText(record.requestedModel)?.includes("[1m]");
  const usedTokens = usage.input + usage.cacheRead + usage.cacheWrite;
  const context = { usedTokens, model: usage.model, windowTokens: isWide ? WIDE_WINDOW_TOKENS : undefined };
  if (usedTokens === step.state.facts.context?.usedTokens && usage.model === step.state.facts.context.model) return;
  step.state.facts.context = context;
  step.add({ type: "facts", facts: { context } });
}

/** Each block of a reply is a line that repeats its usage, and before 2.1 only the last has the final count. */
function usageOf(message: Json, { origin, common }: Step): UsageEntry {
  const usage = asObject(message.usage);
  return {
    type: "usage",
    id: asText(message.id) ?? origin,
    model: asText(message.model),
    input: asCount(usage.input_tokens),
    output: asCount(usage.output_tokens),
    cacheRead: asCount(usage.cache_read_input_tokens),
    cacheWrite: asCount(usage.cache_creation_input_tokens),
    cacheWriteLong: asCount(asObject(usage.cache_creation).ephemeral_1h_input_tokens) || undefined,
    webSearches: asCount(asObject(usage.server_tool_use).web_search_requests) || undefined,
    fast: usage.speed === "fast" || undefined,
    ...common,
  };
}
