import fs from "node:fs";
import { acp } from "../../../shared/src/agents/acp";
import { acpxSession } from "../../fixtures/agents/acp";
import { copilotSession } from "../../fixtures/agents/copilot";
import { indexedEngine } from "../../support/engine";
import { scratchHome } from "../../support/scratch";
import { readSole, targetOf } from "./reading";

test("reads rotated streams oldest first, and keeps ids when the oldest is dropped", async () => {
  const scratch = scratchHome();
  const session = acpxSession(scratch.home);
  const rotated = (number) => session.file.replace(/ndjson$/, `${number}.ndjson`);
  fs.renameSync(session.prompt("First").answer("The one").file, rotated(2));
  fs.renameSync(session.prompt("Second").chunk("Cut in ").file, rotated(1));
  session.answer("the middle");
  const { chat, messages } = await readSole(acp, scratch);
  expect(chat).toEqual(["First", "The one", "Second", "Cut in the middle"]);
  fs.rmSync(rotated(2));
  expect((await readSole(acp, scratch)).messages).toEqual(messages.slice(2));
});

test("does not repeat the history that loading a session replays", async () => {
  const scratch = scratchHome();
  const session = acpxSession(scratch.home).prompt("First").answer("The one").rpc({ id: 1, method: "session/load" });
  session.chunk("First", "user_message_chunk").chunk("The one").prompt("Second");
  expect((await readSole(acp, scratch)).chat).toEqual(["First", "The one", "Second"]);
});

test("falls back on the record's own messages when the stream is gone", async () => {
  const scratch = scratchHome();
  const ToolUse = { id: "c", name: "Run", input: { command: "ls" } };
  const Agent = { content: [{ ToolUse }, { Text: "One file" }], tool_results: { c: { content: { Text: "a.js" } } } };
  acpxSession(scratch.home, { messages: [{ User: { content: [{ Text: "List it" }] } }, { Agent }] });
  expect((await readSole(acp, scratch)).messages.map(({ text }) => text)).toEqual([
    "List it",
    "ls",
    "a.js",
    "One file",
  ]);
});

test("waits for the user while its agent's request for permission is open", async () => {
  const scratch = scratchHome();
  const { id } = acpxSession(scratch.home, { pid: process.pid })
    .prompt("Go")
    .rpc({ id: 0, method: "session/request_permission" });
  expect(await acp.live("", [await targetOf(acp, scratch, id)])).toEqual([{ id, pid: process.pid, state: "waiting" }]);
});

test("a chat that its agent also holds is listed once, and again as acpx's when the agent's copy goes", async () => {
  const scratch = scratchHome();
  const own = copilotSession(scratch.home).prompt("Feed the heron");
  acpxSession(scratch.home, { acp_session_id: own.id }).prompt("Feed the heron");
  const engine = await indexedEngine(scratch);
  const holders = async () => (await engine.search({ query: "heron" })).sessions.map(({ agent }) => agent);
  expect(await holders()).toEqual(["copilot"]);
  fs.rmSync(own.folder, { recursive: true });
  await engine.refresh({ mode: "wait" });
  expect(await holders()).toEqual(["acp"]);
});
