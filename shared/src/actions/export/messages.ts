import type { ExportOptions, Message, MessageKind, Session } from "../../api";
import { maskSecrets } from "../../base/secrets";
import { sliceWhole } from "../../base/text";
import type { Library } from "../../store/library";

const DEFAULT_OUTPUT_LENGTH = 2000;
const PAGE_SIZE = 200;
/** Pages are read with texts cut to this, so that a page is small. A longer message is then read on its own. */
const PAGE_TEXT_LENGTH = 20_000;
/** Read past the cut, so that a secret which straddles it is still recognised. */
const MASKING_MARGIN = 1000;

/** A whole session, one of its exchanges, or its start. */
export interface Selection {
  session: Session;
  exchange?: Message[];
  throughMessageId?: string;
}

export function shown(text: string, { showSecrets }: ExportOptions): string {
  return showSecrets ? text : maskSecrets(text);
}

/** The selected messages, masked and cut as the options ask, holding only a page at a time. */
export async function* exportedMessages(
  library: Library,
  selection: Selection,
  options: ExportOptions,
): AsyncGenerator<Message> {
  const kinds: MessageKind[] = ["text", "command"];
  if (options.thinking) kinds.push("thinking");
  if (options.tools) kinds.push("tool-input", "tool-output");
  const outputLength = (options.maxOutputLength ?? DEFAULT_OUTPUT_LENGTH) || Infinity;

  for await (const message of selection.exchange ?? pages(library, selection, kinds, outputLength + MASKING_MARGIN)) {
    if (!kinds.includes(message.kind)) continue;
    const limit = message.kind === "tool-output" ? outputLength : Infinity;
    const text = shown(sliceWhole(message.text, 0, limit + MASKING_MARGIN), options);
    const fullLength = message.fullLength ?? message.text.length;
    yield fullLength > limit ? { ...message, text: sliceWhole(text, 0, limit), fullLength } : { ...message, text };
  }
}

async function* pages(
  library: Library,
  { session, throughMessageId }: Selection,
  kinds: MessageKind[],
  outputLength: number,
): AsyncGenerator<Message> {
  const read = (offset: number, limit: number, maxLength?: number): ReturnType<Library["transcript"]> =>
    library.transcript({ session, offset, limit, maxLength, kinds: throughMessageId ? [...kinds, "thinking"] : kinds });
  for (let offset = 0; ; offset += PAGE_SIZE) {
    const { messages, total } = await read(offset, PAGE_SIZE, PAGE_TEXT_LENGTH);
    for (const [index, message] of messages.entries()) {
      const enough = !message.fullLength || (message.kind === "tool-output" && outputLength <= PAGE_TEXT_LENGTH);
      yield* enough ? [message] : (await read(offset + index, 1)).messages;
      if (message.id === throughMessageId) return;
    }
    if (offset + PAGE_SIZE >= total) return;
  }
}
