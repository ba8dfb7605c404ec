// What the real programs write in situations that the builders can only imitate.
import { claude as claudeAgent } from "../../../shared/src/agents/claude";
import { codexSession } from "../../support/codex";
import { Follower, discover, read } from "../../support/reader";
import { realAgents } from "./harness";
import { usualReply } from "./model";
import { claude } from "./programs/claude";
import { codex } from "./programs/codex";

async function onlySession(agent, folder: string) {
  const { transcripts } = await discover(agent, folder);
  expect(transcripts).toHaveLength(1);
  return new Follower(agent, folder, transcripts[0].id).refresh();
}

test("Claude Code's task tools give the to-do items, and a [1m] model the wide window", async () => {
  const { home, model, run } = await realAgents([claude]);
  const calls = [
    { tool: "TaskCreate", input: { subject: "Feed the walrus", description: "Fish" } },
    { tool: "TaskCreate", input: { subject: "Wash the heron", description: "Soap" } },
    { tool: "TaskUpdate", input: { taskId: "1", status: "completed" } },
  ];
  model.reply = (request, turn) => calls.shift() ?? usualReply(request, turn);
  await run(claude, ["-p", "Plan the day", "--model", "claude-sonnet-4-5[1m]"]);
  const reading = await onlySession(claudeAgent, `${home}/.claude`);
  expect([reading.all("failure"), reading.all("unknown-record")]).toEqual([[], []]);
  expect(reading.facts).toMatchObject({
    scripted: true,
    context: { windowTokens: 1_000_000 },
    todos: [
      { text: "Feed the walrus", done: true },
      { text: "Wash the heron", done: false },
    ],
  });
});

test("a Claude Code fork that is cut after a tool call carries the call's result", async () => {
  const agents = await realAgents([claude]);
  agents.project.write({ "notes.md": "The password of the day is gannet" });
  agents.model.reply = (request, turn) =>
    turn === 1 ? { read: agents.project.file("notes.md") } : { text: `Stub answer number ${turn}.` };
  const terminal = await agents.chat(claude, []);
  await terminal.say("Look at the notes");
  await terminal.shows("Stub answer number 2.");
  await agents.ask(terminal, "Remove the otter flag");
  expect(await claudeAgent.live(`${agents.home}/.claude`, [])).toHaveLength(1);
  await terminal.quit();
  const { transcript, facts, messages } = await onlySession(claudeAgent, `${agents.home}/.claude`);
  const point = { promptId: messages[0].id, lastMessageId: messages.at(-3).id, nextPromptId: messages.at(-2).id };
  const invocation = await claudeAgent.fork({ transcript, facts, title: "Notes" }, point);
  const fork = agents.open({ ...invocation, cwd: facts.cwd, env: {} });
  await fork.shows("Stub answer number 2.");
  const { text } = await agents.ask(fork, "What about the lynx");
  expect([text.includes("gannet"), text.includes("otter")]).toEqual([true, false]);
});

test("a legacy Codex fork reads the same after Codex has migrated it", async () => {
  const agents = await realAgents([codex]);
  const parent = codexSession(agents, { legacy: true }).prompt("one").bash("ls", "a.ts").answer("1");
  const fork = parent.fork().prompt("two").edit("a.ts").answer("2");
  const said = ({ messages }) => messages.map(({ id, text, inherited, origin }) => ({ id, text, inherited, origin }));
  const reading = await read(fork);
  const before = said(reading);
  await agents.run(codex, ["migrate-rollouts", "--apply"]);
  expect(fork.records()[0].payload.history_mode).toBe("paginated");
  expect((await reading.refresh()).restarted).toBe(true);
  expect(said(reading)).toEqual(before);
});
