import type { Message } from "../../api";
import { oneLine, plural } from "../../base/text";
import { describeCall, DIFF_SIGNS, messagesOfCall, type Block, type FileDiff, type ToolCall } from "../blocks";
import { highlight, highlightLines, languageOf } from "./code";
import { looksLikePath, pathLink } from "./markdown";
import { failureBadge, fold, messageElement, type Focus, type RenderContext } from "./parts";
import { markup, type Html } from "./template";

/** A diff that is longer than the first number shows as many lines as the second, and folds the rest. */
const LONG_DIFF_LINES = 30;
const LEADING_LINES = 14;
const SHELL_TOOL = /bash|shell|exec_command|terminal/i;

function pathIn(input: Message | undefined): string | undefined {
  return input && looksLikePath(input.text) ? input.text : undefined;
}

export function outputHtml(context: RenderContext, message: Message, language = ""): Html {
  const text = highlight(message.text.trimEnd() || "(no output)", language);
  return messageElement(context, message, message.failed ? "output failed" : "output", markup`<pre>${text}</pre>`);
}

function callBody(context: RenderContext, { input, results, tool, failed }: ToolCall): Html {
  const file = pathIn(input);
  const text = highlight(input?.text.trimEnd() ?? "", SHELL_TOOL.test(tool) ? "bash" : "");
  const shown = file ? pathLink(file, text, Boolean(context.editor)) : text;
  return markup`${input && messageElement(context, input, "input", markup`<pre>${shown}</pre>`)}
${results.map((result) => outputHtml(context, result, file && !failed ? languageOf(file) : ""))}`;
}

function callHtml(context: RenderContext, call: ToolCall): Html {
  const summary = markup`<b>${call.tool}</b> <span class="line">${describeCall(call, context.cwd)}</span>`;
  return fold(context, {
    kind: "call",
    messages: messagesOfCall(call),
    summary: markup`${summary}${failureBadge(call.failed && "failed")}`,
    body: () => callBody(context, call),
  });
}

export function toolsHtml(context: RenderContext, block: Extract<Block, { kind: "tools" }>): Html {
  const { calls, summary, failures, messages } = block;
  const body = (): Html => markup`${calls.map((call) => callHtml(context, call))}`;
  if (calls.length === 1) return body();
  const line = markup`<span class="text">${summary}</span>${failureBadge(failures > 0 && `${failures} failed`)}`;
  return fold(context, { kind: "run", messages, summary: line, body });
}

/** The written line that has the blamed text. Of several, the one nearest to its number in the file today. */
function blamedIndex({ lines }: FileDiff, { text, number = 0 }: NonNullable<Focus["line"]>): number | undefined {
  const start = text.replace(/…$/, "");
  const isIt = (line: string): boolean => line === text || (start !== text && line.startsWith(start));
  return lines
    .flatMap((line, index) => (line.change === "added" && isIt(oneLine(line.text)) ? index : []))
    .sort((a, b) => Math.abs(a + 1 - number) - Math.abs(b + 1 - number))[0];
}

function linesHtml(file: FileDiff, start: number, end: number, blamed?: number): Html {
  const lines = file.lines.slice(0, end);
  // Each side is highlighted as the code that it was, since a removed line may open what an added one opens again.
  const side = (without: string): Html[] =>
    highlightLines(
      lines.map(({ change, text }) => (change === without ? "" : text)),
      languageOf(file.path),
    );
  const [before, after] = [file.removed ? side("added") : [], side("removed")];
  const rows = lines.map(({ change }, index) => {
    if (index < start) return false;
    if (change === "gap") return markup`<div class="gap" role="separator"></div>`;
    const tag = { added: "ins", removed: "del", same: "div" }[change];
    const sign = file.change === "write" ? index + 1 : DIFF_SIGNS[change];
    const code = (change === "removed" ? before : after)[index];
    return markup`<${tag} data-sign="${sign}"${index === blamed && markup` class="blamed"`}>${code}\n</${tag}>`;
  });
  return markup`<div class="lines ${file.change}">${rows}</div>`;
}

function fileHtml(context: RenderContext, call: ToolCall, file: FileDiff, position: number): Html {
  const { verb, name, path, added, removed, lines } = file;
  const focus = context.editor?.focus;
  const blamed = focus?.messageId === call.id && focus.line ? blamedIndex(file, focus.line) : undefined;
  const shown = lines.length > LONG_DIFF_LINES ? LEADING_LINES : lines.length;
  const rest =
    shown < lines.length &&
    fold(context, {
      kind: "rest",
      id: `${call.id}:${position}`,
      messages: call.input ? [call.input] : [],
      summary: markup`<span class="text">${plural(lines.length - shown, "more line")}</span>`,
      body: () => linesHtml(file, shown, lines.length, blamed),
    });
  // The build cannot escape a minus sign in a tagged template, and V8 reads a script that is all ASCII faster.
  return markup`<div class="file"><div class="file-name">${verb} <b>${pathLink(path, name, Boolean(context.editor))}</b>
${added > 0 && markup`<span class="added">+${added}</span>`} ${removed > 0 && markup`<span class="removed">\u2212${removed}</span>`}
${failureBadge(call.failed && "failed")}</div>${linesHtml(file, 0, shown, blamed)}${rest}</div>`;
}

export function diffHtml(context: RenderContext, { call, files }: Extract<Block, { kind: "diff" }>): Html {
  // "The file was updated" says nothing that the diff does not.
  const results = call.results.filter(({ id, failed }) => failed || id === context.editor?.focus?.messageId);
  const diffs = markup`${files.map((file, position) => fileHtml(context, call, file, position))}`;
  return markup`${call.input && messageElement(context, call.input, "files", diffs)}
${results.map((result) => outputHtml(context, result))}`;
}
