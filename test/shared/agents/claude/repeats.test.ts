import { withoutRepeats } from "../../../../shared/src/agents/claude/repeats";
import { claudeSession } from "../../../support/claude";
import { history } from "../../search/searching";

const content = 'const pair = ["a","b"]; // → é\n'.repeat(300);
const lineOf = (toolUseResult) => JSON.stringify({ type: "user", toolUseResult, cwd: "/work" });
const progressOf = (data) => JSON.stringify({ type: "progress", data: { message: { type: "user" }, ...data } });
const abridged = (line) => withoutRepeats(line.slice(0, 400), Buffer.from(line))?.toString();
const edit = { filePath: "a", oldString: "b", originalFile: content, structuredPatch: [], userModified: false };
const past = { normalizedMessages: [{ toolUseResult: { content, agentId: "b2" } }], prompt: "Look", agentId: "a1" };

test.each([
  ["an edit", lineOf(edit), lineOf({ filePath: "a", userModified: false })],
  [
    "a read",
    lineOf({ type: "text", file: { filePath: "a", content, numLines: 300 } }),
    lineOf({ type: "text", file: { filePath: "a", numLines: 300 } }),
  ],
  ["a search", lineOf({ mode: "content", content, numLines: 300 }), lineOf({ mode: "content", numLines: 300 })],
  ["a subagent's step", progressOf(past), progressOf({ agentId: "a1" })],
])("the record of %s loses what it repeats, and nothing else", (_, line, rest) => expect(abridged(line)).toBe(rest));

test.each([
  ["another order of fields", lineOf({ filePath: "a", userModified: false, oldString: "b", originalFile: content })],
  ["a subagent's report", lineOf({ status: "completed", content, numLines: 1, agentId: "a1" })],
  ["a record that is quoted in a text", lineOf({ stdout: lineOf(edit) })],
  ["a result that was cut off, with the next one on its line", lineOf(edit).slice(0, 5000) + lineOf(edit)],
  ["a step that was cut off, with the next one on its line", progressOf(past).slice(0, 5000) + progressOf(past)],
])("%s stays whole", (_, line) => expect(abridged(line)).toBeUndefined());

test("a record that only looks like one of those is read whole", async () => {
  const toolUseResult = { mode: "tree", root: { name: "a", content }, numLines: 1 };
  const message = { role: "user", content: [{ type: "tool_result", tool_use_id: "t1", content: "found a quokka" }] };
  const h = await history((home) => ({
    one: claudeSession(home).prompt("Hello").record({ type: "user", uuid: "u1", message, toolUseResult }),
  }));
  expect(await h.found("quokka")).toEqual(["one"]);
  expect((await h.engine.status()).skippedLines).toBe(0);
});
