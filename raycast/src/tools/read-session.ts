import { maskSecrets, SECRET_MARGIN, speakerOf, truncate } from "@leftoff/shared";
import { engine } from "../host/engine";

type Input = {
  /** The session's id, from Find Sessions. */
  id: string;
  /** The messageId of a hit, to read around it. */
  messageId?: string;
  /** The first message to read, from 0. A negative number counts from the end. The default is the last page. */
  offset?: number;
};

const PAGE_SIZE = 20;
const MESSAGE_LENGTH = 2000;

export default async function readSession({ id, messageId, offset = -PAGE_SIZE }: Input): Promise<object> {
  const session = await engine().session({ id });
  const position = messageId ? { around: messageId, before: 3 } : { offset: Math.round(offset) };
  const page = await engine().transcript({
    session,
    ...position,
    limit: PAGE_SIZE,
    maxLength: MESSAGE_LENGTH + SECRET_MARGIN,
  });
  return {
    title: maskSecrets(session.title),
    offset: page.offset,
    total: page.total,
    messages: page.messages.map((message) => {
      const text = maskSecrets(message.text);
      return {
        from: speakerOf(message, session.agentName),
        at: message.at,
        text: truncate(text, MESSAGE_LENGTH),
        fullLength: message.fullLength ?? (text.length > MESSAGE_LENGTH ? message.text.length : undefined),
      };
    }),
  };
}
