import type { Program } from "../harness";
import { sendEvents, type Reply } from "../model";

const KEY = "dummy-key-for-the-stub-model";
let replies = 0;

const blocksOf = ({ content }) => (typeof content === "string" ? [{ type: "text", text: content }] : content);
const resultsIn = (message) => blocksOf(message).filter(({ type }) => type === "tool_result");

function eventsOf(reply: Reply, model: string) {
  const id = `${process.pid}_${++replies}`;
  const call = "read" in reply ? { tool: "Read", input: { file_path: reply.read } } : reply;
  const [block, delta] =
    "tool" in call
      ? [
          { type: "tool_use", id: `toolu_${id}`, name: call.tool, input: {} },
          { type: "input_json_delta", partial_json: JSON.stringify(call.input) },
        ]
      : [
          { type: "text", text: "" },
          { type: "text_delta", text: call.text },
        ];
  const usage = { input_tokens: 100, output_tokens: 1 };
  return [
    {
      type: "message_start",
      message: { id: `msg_${id}`, type: "message", role: "assistant", model, content: [], usage },
    },
    { type: "content_block_start", index: 0, content_block: block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    {
      type: "message_delta",
      delta: { stop_reason: "tool" in call ? "tool_use" : "end_turn" },
      usage: { output_tokens: 10 },
    },
    { type: "message_stop" },
  ];
}

export const claude: Program = {
  id: "claude",
  npmPackage: "@anthropic-ai/claude-code",
  version: "2.1.358",
  program: "claude",
  ready: /❯/,

  setUp({ scratch, url, folders }) {
    const trusted = { hasTrustDialogAccepted: true, allowedTools: [] };
    const state = {
      hasCompletedOnboarding: true,
      theme: "dark",
      customApiKeyResponses: { approved: [KEY.slice(-20)], rejected: [] },
      projects: Object.fromEntries(folders.map((folder) => [folder, trusted])),
    };
    scratch.write(".claude.json", JSON.stringify(state));
    // The strictest mode, in which reading a file outside the project would stop to ask.
    scratch.write(
      ".claude/settings.json",
      JSON.stringify({ permissions: { defaultMode: "manual" }, promptSuggestionEnabled: false }),
    );
    return {
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: KEY,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL: "1",
      DISABLE_TELEMETRY: "1",
      DISABLE_ERROR_REPORTING: "1",
      DISABLE_AUTOUPDATER: "1",
    };
  },

  serve({ path, body, response, ask }) {
    if (path.endsWith("/count_tokens")) return response.end('{"input_tokens":100}');
    if (!path.endsWith("/v1/messages")) return;
    // A request without tools is a side call, such as the one for a title.
    if (!body.tools?.length) return sendEvents(response, eventsOf({ text: '{"title":"A stub session"}' }, body.model));
    const { messages } = body;
    const last = messages.findLastIndex((message) => message.role === "user" && resultsIn(message).length === 0);
    const reply = ask({
      conversation: messages,
      prompt: messages[last],
      toolResults: messages.slice(last).flatMap(resultsIn),
    });
    sendEvents(response, eventsOf(reply, body.model));
  },
};
