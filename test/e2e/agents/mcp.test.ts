import { claudeSession } from "../../support/claude";
import { installCommand } from "../../support/cli";
import { realAgents } from "./harness";
import { claude } from "./programs/claude";
import { codex } from "./programs/codex";

test("Claude Code, set up as the docs say, recalls an earlier session through a tool", async () => {
  const agents = await realAgents([claude]);
  installCommand(agents);
  const earlier = claudeSession(agents, { cwd: agents.project.path })
    .prompt("Why do payments fail?")
    .answer("The socket pool runs dry after 30 connections.");
  const tool = "mcp__leftoff__search_project";
  agents.model.reply = ({ body, text }) => {
    if (text.includes("socket po+l")) return { text: "Recalled." };
    // Claude Code offers a server's tool only once the model has looked it up.
    if (body.tools.some(({ name }) => name === tool)) return { tool, input: { patterns: ["socket po+l"] } };
    return { tool: "ToolSearch", input: { query: `select:${tool}`, max_results: 1 } };
  };

  await agents.run(claude, "mcp add --scope user leftoff -- leftoff mcp".split(" "));
  const { stdout } = await agents.run(claude, ["-p", "What did we find about payments?", "--allowedTools", tool]);

  expect(stdout).toContain("Recalled.");
  const { toolResults } = agents.model.requests.at(-1)!;
  expect(toolResults).toContain(earlier.id);
  expect(toolResults).toContain("runs dry after 30 connections");
});

test("Codex accepts the set-up line of the docs", async () => {
  const agents = await realAgents([codex]);
  await agents.run(codex, "mcp add leftoff -- leftoff mcp".split(" "));
  expect((await agents.run(codex, ["mcp", "list"])).stdout).toMatch(/leftoff +leftoff +mcp/);
});
