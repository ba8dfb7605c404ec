import fs from "node:fs";
import path from "node:path";
import { LIMITS } from "../../base/limits";
import { pushRecent } from "../format";
import { type Json, asObject, asText, contentText } from "../json";
import { readBytes } from "../lines";
import { linksIn } from "../tools";
import { type Call, type State, type Step, say } from "./state";
import { withoutTag } from "./typed";

/** Calls are forgotten when answered, so only parallel and interrupted ones add up. */
const REMEMBERED_CALLS = 64;

export function rememberCall(state: State, call: Call): void {
  pushRecent(state.calls, call, REMEMBERED_CALLS);
}

export function takeCall({ calls }: State, id: unknown): Call | undefined {
  const index = calls.findLastIndex((call) => call.id === id);
  return index === -1 ? undefined : calls.splice(index, 1)[0];
}

/** `result` is the record's structured copy of the output. */
export function readResult(block: Json, index: number, result: Json, step: Step): void {
  const call = takeCall(step.state, block.tool_use_id);
  const failed = block.is_error === true || undefined;
  const text = outputOf(block, result, step.source.sessionFolder);
  say(step, index, { role: "agent", kind: "tool-output", text, tool: call?.tool, failed });
  if (!call) return;

  const { messageId, task } = call;
  if (failed) step.add({ type: "failure", messageId });
  const links = call.links ? linksIn(text, messageId) : [];
  links.forEach(step.add);
  const sha = asText(asObject(asObject(result.gitOperation).commit).sha);
  if (sha && !links.some(({ type }) => type === "commit")) step.add({ type: "commit", sha, messageId });
  const id = asText(result.agentId);
  if (id && task) step.add({ type: "subagent", id, agentType: task.agentType, description: task.description });
}

function outputOf(block: Json, result: Json, sessionFolder: string): string {
  // A subagent's report is wrapped in instructions for the model; the structured copy is not.
  if (result.agentId !== undefined && (result.isAsync || result.content)) return contentText(result.content);
  const text = contentText(block.content);
  if (text.startsWith("<persisted-output>")) return savedOutput(text, sessionFolder) ?? asText(result.stdout) ?? text;
  return withoutTag(text, "system-reminder").replace(/^<tool_use_error>([^]*)<\/tool_use_error>$/, "$1");
}

const SAVED_OUTPUT = /[\\/]([\w-]+)[\\/]tool-results[\\/]([\w-][\w.-]*)/;

/**
 * Only names are taken from the recorded path: the home may have moved, and a transcript must not be able to have
 * just any file read. A fork names its parent's folder.
 */
function savedOutput(preview: string, sessionFolder: string): string | undefined {
  const [, owner, name] = SAVED_OUTPUT.exec(preview.slice(0, 2000)) ?? [];
  if (!owner || !name) return undefined;
  for (const folder of [sessionFolder, path.join(sessionFolder, "..", owner)]) {
    const file = path.join(folder, "tool-results", name);
    try {
      const stats = fs.lstatSync(file);
      if (stats.isFile()) return readBytes(file, 0, Math.min(stats.size, LIMITS.messageLength * 3)).toString();
    } catch {
      // The preview is still there.
    }
  }
  return undefined;
}
