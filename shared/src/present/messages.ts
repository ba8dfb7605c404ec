import type { Message, MessageKind } from "../api";
import { maskSecrets } from "../base/secrets";
import { oneLine, sliceWhole, truncate } from "../base/text";

/** The conversation, and what else a reader has asked to see. */
export function kindsShown({ thinking, tools }: { thinking?: boolean; tools?: boolean }): MessageKind[] {
  const kinds: MessageKind[] = ["text", "command"];
  if (thinking) kinds.push("thinking");
  if (tools) kinds.push("tool-input", "tool-output");
  return kinds;
}

/** How far to read beyond what a model is shown, so that a secret is recognised whole before the text is cut. */
export const SECRET_MARGIN = 20_000;

/** One line of about `length` characters with secrets masked, from just before the first match if there is one. */
export function maskedExcerpt(message: Message, length: number): string {
  const text = maskSecrets(message.text);
  const matchAt = maskSecrets(message.text.slice(0, message.ranges?.[0]?.[0] ?? 0)).length;
  const start = Math.max(0, Math.min(matchAt - Math.floor(length / 4), text.length - length));
  const shown = truncate(oneLine(sliceWhole(text, start, start + length * 4)), length);
  return start > 0 ? `…${shown}` : shown;
}
