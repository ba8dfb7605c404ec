import { once } from "node:events";
import http from "node:http";
import { text as readText } from "node:stream/consumers";

/** One turn of a conversation, as the model received it. */
export interface ModelRequest {
  agent: string;
  /** The whole conversation, as JSON. */
  text: string;
  /** What the user said last, as JSON. */
  prompt: string;
  /** The results of the tools called since that prompt, as JSON. Empty before the first. */
  toolResults: string;
  body;
}

export type Reply = { text: string } | { read: string } | { tool: string; input: object };

/** Reads the file that a first prompt of Leftoff's points to, as a model would. Then it answers. */
export function usualReply({ prompt, toolResults }: ModelRequest, turn: number): Reply {
  const file = /(?:Read all of|from Leftoff:) (\/[^"\\]+?\.md)/.exec(prompt)?.[1];
  return file && !toolResults ? { read: file } : { text: `Stub answer number ${turn}.` };
}

/** Server-sent events, each named by its `type` where it has one. */
export function sendEvents(response, events) {
  response.writeHead(200, { "content-type": "text/event-stream" });
  for (const event of events) {
    const data = typeof event === "string" ? event : JSON.stringify(event);
    response.write(`${event.type ? `event: ${event.type}\n` : ""}data: ${data}\n\n`);
  }
  response.end();
}

/** Serves each program under `/<its id>`, in that program's protocol, and records the turns that it receives. */
export async function stubModel(socket: string, programs) {
  const model = {
    requests: [] as ModelRequest[],
    reply: usualReply,
    close: () => server.close().closeAllConnections(),
  };
  const server = http.createServer(async (request, response) => {
    const { pathname } = new URL(request.url!, "http://stub");
    const program = programs.find(({ id }) => pathname.startsWith(`/${id}/`));
    const body = JSON.parse((await readText(request).catch(() => "")) || "{}");
    const ask = ({ conversation, prompt, toolResults }) => {
      const [text, said] = [conversation, prompt].map((part) => JSON.stringify(part ?? ""));
      const results = toolResults.length > 0 ? JSON.stringify(toolResults) : "";
      const received = { agent: program.id, text, prompt: said, toolResults: results, body };
      return model.reply(received, model.requests.push(received));
    };
    program?.serve({ path: pathname, body, response, ask });
    if (!response.writableEnded) response.writeHead(404).end();
  });
  await once(server.listen(socket), "listening");
  return model;
}
