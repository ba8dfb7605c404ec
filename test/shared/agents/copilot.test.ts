import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { copilot } from "../../../shared/src/agents/copilot";
import { copilotSession } from "../../fixtures/agents/copilot";
import { scratchHome } from "../../support/scratch";
import { readSole, targetOf } from "./reading";

test.each([
  ["name: 1.10", "1.10"],
  ["name: 'Fix: the ''odd'' one'", "Fix: the 'odd' one"],
  ["\uFEFFname: |-\r\n  Two\r\n  lines", "Two\nlines"],
  ["name: [unclosed", undefined],
])("takes the title from %j, and the chat regardless", async (yaml, title) => {
  const scratch = scratchHome();
  const { folder } = copilotSession(scratch.home).prompt("Hello");
  fs.writeFileSync(path.join(folder, "workspace.yaml"), yaml);
  const { facts, chat } = await readSole(copilot, scratch);
  expect([facts.title, chat]).toEqual([title, ["Hello"]]);
});

test("reads an older session that is one bare file", async () => {
  const scratch = scratchHome();
  const { file, folder } = copilotSession(scratch.home).prompt("Hello");
  fs.renameSync(file, `${folder}.jsonl`);
  expect((await readSole(copilot, scratch)).chat).toEqual(["Hello"]);
});

test("takes the cache out of the input, and the context from the main conversation alone", async () => {
  const scratch = scratchHome();
  const session = copilotSession(scratch.home).prompt("Hello").answer("Hi");
  const from = { agentId: "helper-1" };
  session
    .event("subagent.started", { agentName: "explore" }, from)
    .event("session.usage_record", { usage: { inputTokens: 5 } }, from);
  const { facts, ofType, messages } = await readSole(
    copilot,
    (session.event("assistant.message", { content: "Found" }, from), scratch),
  );
  expect(ofType("usage")).toMatchObject([
    { input: 200, cacheRead: 1000 },
    { input: 5, subagentId: "helper-1" },
  ]);
  expect(facts.context).toEqual({ usedTokens: 1200, model: "m", windowTokens: 12_000 });
  expect(ofType("subagent")).toMatchObject([{ id: "helper-1", agentType: "explore" }]);
  expect(messages.at(-1)).toMatchObject({ text: "Found", subagentId: "helper-1" });
});

test("is running, waiting or idle only while the process in its lock exists", async () => {
  const scratch = scratchHome();
  const session = copilotSession(scratch.home).prompt("Hello");
  const states = async () =>
    (await copilot.live("", [await targetOf(copilot, scratch, session.id)])).map(({ state }) => state);
  scratch.write(path.join(session.folder, `inuse.${spawnSync(process.execPath, ["-v"]).pid}.lock`), "");
  expect(await states()).toEqual([]);
  scratch.write(path.join(session.folder, `inuse.${process.pid}.lock`), "");
  expect(await states()).toEqual(["running"]);
  session.event("permission.requested");
  expect(await states()).toEqual(["waiting"]);
  session.event("permission.completed").answer("Done");
  expect(await states()).toEqual(["idle"]);
});
