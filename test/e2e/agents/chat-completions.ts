import type { Program } from "./harness";
import { sendEvents } from "./model";

let replies = 0;

/** The chat-completions protocol, which opencode, Pi and Copilot CLI speak. `reading` is the call that reads a file. */
export function chatCompletions(reading: (file: string) => { tool: string; input: object }): Program["serve"] {
  return ({ path, body, response, ask }) => {
    if (!path.endsWith("/chat/completions")) return;
    const { messages } = body;
    const last = messages.findLastIndex(({ role }) => role === "user");
    const toolResults = messages.slice(last).filter(({ role }) => role === "tool");
    // The request for a title offers no tools.
    const reply = body.tools?.length
      ? ask({ conversation: messages, prompt: messages[last], toolResults })
      : { text: "A stub session" };
    const call = "read" in reply ? reading(reply.read) : reply;
    const id = `${process.pid}_${++replies}`;
    const delta =
      "tool" in call
        ? {
            tool_calls: [
              {
                index: 0,
                id: `call_${id}`,
                type: "function",
                function: { name: call.tool, arguments: JSON.stringify(call.input) },
              },
            ],
          }
        : { content: call.text };
    const chunk = (choice: object, usage?: object) => ({
      id,
      object: "chat.completion.chunk",
      model: body.model,
      choices: [{ index: 0, ...choice }],
      usage,
    });
    const usage = {
      prompt_tokens: 100,
      prompt_tokens_details: { cached_tokens: 40 },
      completion_tokens: 10,
      total_tokens: 110,
    };
    const end = { delta: {}, finish_reason: "tool" in call ? "tool_calls" : "stop" };
    sendEvents(response, [chunk({ delta: { role: "assistant", ...delta } }), chunk(end, usage), "[DONE]"]);
  };
}
