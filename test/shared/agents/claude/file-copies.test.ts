import { withoutFileCopy } from "../../../../shared/src/agents/claude/file-copies";

const content = 'const pair = ["a","b"]; // → é\n'.repeat(300);
const lineOf = (toolUseResult) => JSON.stringify({ type: "user", toolUseResult, cwd: "/work" });
const abridged = (line) => withoutFileCopy(Buffer.from(line)).toString();

test.each([
  ["an edit", (originalFile) => ({ filePath: "a", newString: "b", originalFile, structuredPatch: [] })],
  ["a read", (text) => ({ type: "text", file: { filePath: "a", content: text, numLines: 300 } })],
])("the result of %s loses its copy of the file, and nothing else", (_, resultWith) => {
  expect(abridged(lineOf(resultWith(content)))).toBe(lineOf(resultWith("")));
});

test.each([
  ["another order of fields", lineOf({ filePath: "a", structuredPatch: [], originalFile: content })],
  ["a subagent's report", lineOf({ status: "completed", content, agentId: "a1" })],
  ["a record that is quoted in a text", lineOf({ stdout: lineOf({ filePath: "a", originalFile: content }) })],
  [
    "a record that was cut off, with the next one on its line",
    lineOf({ filePath: "a", originalFile: content }).slice(0, 5000) +
      lineOf({ filePath: "b", originalFile: content, structuredPatch: [] }),
  ],
])("%s stays whole", (_, line) => expect(abridged(line)).toBe(line));
