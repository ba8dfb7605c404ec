import fs from "node:fs";
import path from "node:path";
import { kradAcp } from "../../../shared/src/agents/krad/acp";
import { gateway } from "../../../shared/src/agents/krad/gateway";
import { gatewaySession, KRAD, writeLayout } from "../../fixtures/agents/gateway";
import { appendLines, STORY } from "../../fixtures/agents/story";
import { indexedEngine } from "../../support/engine";
import { scratchHome } from "../../support/scratch";
import { readSole } from "./reading";

test("a Gateway rewind counts only the prompts that still stand", async () => {
  const scratch = scratchHome();
  const session = gatewaySession(scratch.home)
    .prompt("Zero")
    .answer("0")
    .prompt("One")
    .record("rewound", { prompt: 1 });
  session
    .prompt("One again")
    .answer("1")
    .prompt("Two")
    .record("rewound", { prompt: 2 })
    .record("rewound", { prompt: 9 });
  const { messages } = await (
    await indexedEngine(scratch)
  ).transcript({ session: { agent: "gateway", id: session.id } });
  expect(messages.map(({ text }) => text)).toEqual(["Zero", "0", "One again", "1"]);
});

test("a Gateway fork is known by its copied answers, and a chat that only opens alike is not", async () => {
  const scratch = scratchHome();
  const parent = gatewaySession(scratch.home, "a").prompt("Hello").answer("Hi there");
  gatewaySession(scratch.home, "b").prompt("Hello").answer("Hi there").prompt("Go on").answer("Going");
  gatewaySession(scratch.home, "c").prompt("Hello").answer("Good morning");
  const engine = await indexedEngine(scratch);
  expect(await engine.session({ id: "b" })).toMatchObject({ parentId: parent.id, tokens: { output: 30 } });
  expect(await engine.session({ id: "c" })).toMatchObject({ parentId: null, tokens: { output: 30 } });
});

test("a closed Gateway chat has its title, folder and subagent", async () => {
  const scratch = scratchHome();
  const chat = { terminal: 3, title: "Vouchers", harness: "Gateway", resume: "closed" };
  writeLayout(scratch.home, { archive: { sessions: [{ group: 1, chats: [], workers: [chat] }] } });
  const { file } = gatewaySession(scratch.home, "closed").prompt("Hello");
  const child = scratch.write(path.join(path.dirname(file), "closed/subagents/call_1.jsonl"), "");
  fs.renameSync(gatewaySession(scratch.home).prompt("Look around").file, child);
  const { facts, messages } = await readSole(gateway, scratch);
  expect(facts).toMatchObject({ title: "Vouchers", cwd: STORY.cwd, branch: "vouchers", archived: true });
  expect(messages).toMatchObject([{ id: "0" }, { id: "call_1/0", subagentId: "call_1" }]);
});

test("an ACP chat names its agent's session, and a whole text replaces the chunks that announced it", async () => {
  const scratch = scratchHome();
  writeLayout(scratch.home);
  const events = [{ TextDelta: "Hel" }, { TextDelta: "lo" }, { Text: "Hello" }, { Novel: 1 }, { Text: "More" }];
  appendLines(path.join(scratch.home, KRAD, "acp-transcripts/6d61696e/7.jsonl"), ...events.map((Event) => ({ Event })));
  expect(await readSole(kradAcp, scratch)).toMatchObject({ chat: ["Hello", "More"], facts: { sameAs: "inner-1" } });
});
