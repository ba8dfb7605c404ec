import type { Program } from "../harness";
import { sendEvents } from "../model";

const usageMetadata = {
  promptTokenCount: 100,
  cachedContentTokenCount: 40,
  candidatesTokenCount: 10,
  totalTokenCount: 110,
};
const answerOf = (part: object) => ({
  candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }],
  usageMetadata,
});

export const gemini: Program = {
  id: "gemini",
  npmPackage: "@google/gemini-cli",
  version: "0.72.0",
  program: "gemini",
  ready: /Type your message/,

  setUp({ scratch, url }) {
    const settings = {
      security: { auth: { selectedType: "gemini-api-key" } },
      model: { name: "gemini-2.5-pro" },
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      privacy: { usageStatisticsEnabled: false },
      telemetry: { enabled: false },
      tools: { useRipgrep: false },
    };
    scratch.write(".gemini/settings.json", JSON.stringify(settings));
    return { GEMINI_API_KEY: "dummy", GOOGLE_GEMINI_BASE_URL: url, GEMINI_CLI_TRUST_WORKSPACE: "true" };
  },

  serve({ path, body, response, ask }) {
    if (path.endsWith(":generateContent")) {
      const compresses = JSON.stringify(body).includes("state_snapshot");
      const text = compresses ? "<state_snapshot>Some work was done.</state_snapshot>" : "A stub session";
      return void response
        .writeHead(200, { "content-type": "application/json" })
        .end(JSON.stringify(answerOf({ text })));
    }
    if (!path.endsWith(":streamGenerateContent")) return;
    const { contents } = body;
    const last = contents.findLastIndex(({ role, parts }) => role === "user" && parts.some(({ text }) => text));
    const toolResults = contents.slice(last).flatMap(({ parts }) => parts.filter((part) => part.functionResponse));
    const reply = ask({ conversation: contents, prompt: contents[last], toolResults });
    const call = "read" in reply ? { tool: "read_file", input: { file_path: reply.read } } : reply;
    sendEvents(response, [answerOf("tool" in call ? { functionCall: { name: call.tool, args: call.input } } : call)]);
  },
};
