import { quote } from "../../../../shared/src/base/shell";
import type { Program } from "../harness";
import { sendEvents, type Reply } from "../model";

let replies = 0;

function eventsOf(reply: Reply) {
  const id = `${process.pid}_${++replies}`;
  const call = "read" in reply ? { tool: "exec_command", input: { cmd: `cat ${quote(reply.read, "posix")}` } } : reply;
  const item =
    "tool" in call
      ? {
          type: "function_call",
          id: `fc_${id}`,
          call_id: `call_${id}`,
          name: call.tool,
          arguments: JSON.stringify(call.input),
        }
      : { type: "message", id: `msg_${id}`, role: "assistant", content: [{ type: "output_text", text: call.text }] };
  const usage = { input_tokens: 100, output_tokens: 10, total_tokens: 110 };
  return [
    { type: "response.created", response: { id: `resp_${id}` } },
    { type: "response.output_item.done", item },
    { type: "response.completed", response: { id: `resp_${id}`, usage } },
  ];
}

export const codex: Program = {
  id: "codex",
  npmPackage: "@openai/codex",
  version: "0.177.3",
  program: "codex",
  ready: /stub-model[^\n]*·/i,

  setUp({ scratch, url, folders }) {
    const trusted = folders.map((folder) => `[projects.${JSON.stringify(folder)}]\ntrust_level = "trusted"`);
    scratch.write(
      ".codex/config.toml",
      `model = "stub-model"
model_provider = "stub"
approval_policy = "never"
check_for_update_on_startup = false

[analytics]
enabled = false

[features]
daemon_auto_start = false
daemon_updates = false
api_key_model_discovery = false
plugins = false
apps = false

[model_providers.stub]
name = "stub"
base_url = "${url}/v1"
wire_api = "responses"
env_key = "STUB_KEY"

${trusted.join("\n\n")}
`,
    );
    return { STUB_KEY: "dummy" };
  },

  serve({ path, body, response, ask }) {
    if (!path.endsWith("/v1/responses")) return;
    // The request for a title asks for JSON.
    if (body.text?.format) return sendEvents(response, eventsOf({ text: '{"title":"A stub session"}' }));
    const { input } = body;
    const last = input.findLastIndex((item) => item.role === "user");
    const toolResults = input.slice(last).filter((item) => item.type?.endsWith("_call_output"));
    sendEvents(response, eventsOf(ask({ conversation: input, prompt: input[last], toolResults })));
  },
};
