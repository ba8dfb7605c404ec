import type { MessageEntry } from "../../agents/entries";
import { NOTE_SIGNATURE } from "../../base/signature";

const MAX_AWAITED = 50;
const COMMAND_LENGTH = 4000;
const OPENING_LENGTH = 3000;
const MAX_NOTE_LENGTH = 50_000;

/** `leftoff`, `dist/leftoff.cjs`, `"C:\a b\leftoff.cmd"`, `leftoff@latest` or `$LEFTOFF_BIN`. */
const NAME = String.raw`(?:leftoff(?:\.(?:[cm]?js|cmd|exe|ps1)|@[\w.^~-]+)?|\$\{?LEFTOFF(?:_BIN)?\}?)["']?`;
const READING_COMMAND = "search|list|show|export|handover|work|blame|stats";
const RUNS_LEFTOFF = [
  // Whatever starts it: npx, node, a shell, ssh.
  String.raw`(?<![\w.-])${NAME} +(?:-- +)?(?:${READING_COMMAND})\b`,
  // With only a query after it, the name has to begin a command, as it does not in `cd leftoff` or `grep leftoff a.txt`.
  String.raw`(?:^|[\n;&|(!])[ \t]{0,40}(?:(?:\w+=\S*|node|\w*npx|bunx?|-[\w-]+) +){0,8}(?:[^\s;&|(]{0,300}[\\/])?${NAME} +[\w"'-]`,
  String.raw`leftoff[\\/]+handovers[\\/]`,
].map((pattern) => new RegExp(pattern));

/** An alias or a script hides the name, so what the command prints is known by its form too. A phrase with a rare first letter rules most text out. */
const PRINTED_BY_LEFTOFF: [phrase: string, form: RegExp][] = [
  ["ActiveAt", /"agentName": ?"[^]{0,1500}"lastActiveAt": ?"/],
  ["---\ntitle: ", /^---\ntitle: [^]{0,400}\nagent: .+\nid: .+\ndate: /m],
  ["Last active", /^ {2}Agent {2,}\S.*\n(?:.*\n){0,8} {2}Last active {2,}\S/m],
  ["msg", /\d msgs?\b.{0,40}\n {2}[\w-]{4,40}(?: {2}|$)/m],
];

/**
 * Whether a message is Leftoff's own output come back: a call of the command or the MCP server, a read of a
 * hand-over file, what that returned, or a pasted note. It repeats other sessions' words, and must not outrank them.
 * `awaited` holds each such call whose output is still to come, by its id and, for readers that give none, its tool.
 */
export function isEcho(message: MessageEntry, awaited: Set<string>): boolean {
  const { id, kind, text, form, edits, callId, tool = "", subagentId = "" } = message;
  const byTool = `${subagentId} ${tool}`;
  if (kind === "tool-input" || kind === "command") {
    const mayRun = !form && !edits && text.length < COMMAND_LENGTH && /leftoff/i.test(text);
    if (!tool.includes("leftoff") && !(mayRun && RUNS_LEFTOFF.some((pattern) => pattern.test(text)))) return false;
    awaited.add(id).add(byTool);
    for (const oldest of [...awaited].slice(0, -MAX_AWAITED)) awaited.delete(oldest);
    return true;
  }
  if (kind === "tool-output") {
    const isAwaited = callId ? awaited.has(callId) : awaited.has(byTool) || awaited.has(`${subagentId} `);
    if (isAwaited) for (const key of [byTool, `${subagentId} `]) awaited.delete(key);
    if (isAwaited || tool.includes("leftoff") || isPrintedByLeftoff(text.slice(0, OPENING_LENGTH))) return true;
  }
  return text.length < MAX_NOTE_LENGTH && text.includes(NOTE_SIGNATURE);
}

function isPrintedByLeftoff(opening: string): boolean {
  return PRINTED_BY_LEFTOFF.some(([phrase, form]) => opening.includes(phrase) && form.test(opening));
}
