import type { UsageEntry } from "../entries";
import { type Json, asCount, asObject, asObjects, asText } from "../json";
import type { Step } from "./state";

const WIDE_WINDOW_TOKENS = 1_000_000;
/** Requests that the API makes in the course of a reply, and leaves out of the reply's own counts. */
const COUNTED_APART = new Set<unknown>(["advisor_message", "compaction"]);
const TIERS = ["priority", "batch", "flex"] as const;

/** Each block of a reply is a line that repeats its usage, and before 2.1 only the last has the final count. */
export function readUsage(record: Json, message: Json, step: Step): void {
  const usage = asObject(message.usage);
  const model = asText(message.model);
  const reply = entryOf(usage, asText(message.id) ?? step.origin, model, step);
  const tier = usage.service_tier;
  reply.fast = usage.speed === "fast" || undefined;
  reply.tier = TIERS.find((name) => name === tier);
  const iterations = asObjects(usage.iterations);
  const own = iterations.filter(({ type }) => !COUNTED_APART.has(type));
  if (own.length > 1) reply.isTotal = true;
  spend(reply, step);
  spendCountedApart(iterations, reply, record, step);

  const lastSize = own.length > 0 && promptSize(entryOf(own.at(-1)!, reply.id, model, step));
  const usedTokens = lastSize || promptSize(reply);
  const { facts, wideWindow } = step.state;
  if (step.common.subagentId || usedTokens === 0) return;
  if (usedTokens === facts.context?.usedTokens && model === facts.context.model) return;
  const isWide = wideWindow || asText(record.requestedModel)?.includes("[1m]");
  facts.context = { usedTokens, model, windowTokens: isWide ? WIDE_WINDOW_TOKENS : undefined };
  step.add({ type: "facts", facts: { context: facts.context } });
}

function spendCountedApart(iterations: Json[], reply: UsageEntry, record: Json, step: Step): void {
  const { id, model, tier } = reply;
  iterations.forEach((iteration, index) => {
    if (!COUNTED_APART.has(iteration.type)) return;
    const advisor = iteration.type === "advisor_message" ? asText(record.advisorModel) : undefined;
    spend({ ...entryOf(iteration, `${id}:${index}`, asText(iteration.model) ?? advisor ?? model, step), tier }, step);
  });
}

function promptSize({ input, cacheRead, cacheWrite }: UsageEntry): number {
  return input + cacheRead + cacheWrite;
}

function spend(entry: UsageEntry, step: Step): void {
  if (promptSize(entry) + entry.output > 0) step.add(entry);
}

function entryOf(counts: Json, id: string, model: string | undefined, { common }: Step): UsageEntry {
  return {
    type: "usage",
    id,
    model,
    at: common.at,
    subagentId: common.subagentId,
    inherited: common.inherited,
    input: asCount(counts.input_tokens),
    output: asCount(counts.output_tokens),
    cacheRead: asCount(counts.cache_read_input_tokens),
    cacheWrite: asCount(counts.cache_creation_input_tokens),
    cacheWriteLong: asCount(asObject(counts.cache_creation).ephemeral_1h_input_tokens) || undefined,
    webSearches: asCount(asObject(counts.server_tool_use).web_search_requests) || undefined,
  };
}
