import { type Json, asArray, asObject, asObjects, asText } from "../json";

const INJECTED = /^\s*<(session_context|state_snapshot|loaded_context|hook_context)>/;

function textsOf(content: unknown): string[] {
  const parts = typeof content === "string" ? [content] : asArray(content);
  return parts.flatMap((part) => (asObject(part).thought ? [] : (asText(part) ?? asText(asObject(part).text) ?? [])));
}

/** What the user typed or the model answered. `displayContent` is a prompt before its `@file`s were pasted in. */
export function spokenText(message: Json): string {
  const texts = textsOf(message.displayContent ?? message.content);
  return message.type === "user" ? texts.filter((text) => !INJECTED.test(text)).join("\n") : texts.join("");
}

/** The summary with which `/compress` replaces the conversation. */
export function isSnapshot(message: Json): boolean {
  return message.type === "user" && /^\s*<state_snapshot>/.test(textsOf(message.content)[0] ?? "");
}

export function thinkingText(message: Json): string {
  const thoughts = asObjects(message.thoughts).map(({ subject, description }) =>
    [subject, description].filter(asText).join("\n"),
  );
  return thoughts.join("\n\n");
}

/** A tool's output without the wrapping that is meant for the model. */
export function outputOf(call: Json): { text: string; failed: boolean } {
  const responses = asObjects(call.result).map((part) => asObject(asObject(part.functionResponse).response));
  const text = responses
    .flatMap(({ output, error }) => asText(output) ?? asText(error) ?? [])
    .join("\n")
    .replace(/^<untrusted_context>\n(Output: )?/, "")
    .replace(/(\nProcess Group PGID: \d+)?\n<\/untrusted_context>$/, "");
  const exited = call.name === "run_shell_command" && /^Exit Code: [1-9]/m.test(text.slice(-200));
  return { text, failed: exited || call.status === "error" || call.status === "cancelled" };
}
