import { chatCompletions } from "../chat-completions";
import type { Program } from "../harness";

export const copilot: Program = {
  id: "copilot",
  npmPackage: "@github/copilot",
  version: "1.0.102",
  program: "copilot",
  ready: /stub-model/,

  setUp({ scratch, url, folders }) {
    scratch.write(".copilot/config.json", JSON.stringify({ trustedFolders: folders, banner: "never" }));
    return {
      COPILOT_OFFLINE: "true",
      COPILOT_AUTO_UPDATE: "false",
      COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
      COPILOT_PROVIDER_API_KEY: "dummy",
      COPILOT_MODEL: "stub-model",
    };
  },

  serve: chatCompletions((path) => ({ tool: "view", input: { path } })),
};
