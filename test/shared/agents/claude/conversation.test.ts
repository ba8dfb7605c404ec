import fs from "node:fs";
import path from "node:path";
import { claudeSession } from "../../../support/claude";
import { read } from "../../../support/reader";
import { scratchFolder } from "../../../support/scratch";
import { writeFile } from "../../../support/transcript";

let home, session;
beforeEach(() => {
  home = scratchFolder();
  session = claudeSession(home, { cwd: "/work/app" });
});

describe("prompts", () => {
  test("leave out all that Claude Code injects", async () => {
    session
      .user("Expanded skill text", { isMeta: true })
      .user("<local-command-stdout>Goodbye</local-command-stdout>")
      .user("<task-notification>done</task-notification>")
      .user([{ type: "text", text: "[Request interrupted by user for tool use]" }])
      .user([
        { type: "text", text: "<ide_opened_file>a.ts</ide_opened_file>" },
        { type: "text", text: "Real words" },
        { type: "text", text: "<system-reminder>\nBe good\n</system-reminder>" },
      ]);
    expect((await read(session)).messages.map(({ text }) => text)).toEqual(["Real words"]);
  });

  test.each([
    ["<div>Is this safe?</div>", "<div>Is this safe?</div>"],
    ["What does <system-reminder>x</system-reminder> do?", "What does <system-reminder>x</system-reminder> do?"],
    ['See:\n<pasted_content id="a1">\nthe trace\n</pasted_content id="a1">', "See:\nthe trace"],
    ["[Image #1] What is this?", "What is this?"],
    ["[Image #1]", "[Image #1]"],
  ])("%j reads as %j", async (written, expected) => {
    expect((await read(session.prompt(written))).texts()).toEqual([expected]);
  });

  test("include one that was typed while a tool ran, however long", async () => {
    const prompt = "And also this. ".repeat(100).trim();
    const queue = (commandMode) =>
      session.record({ attachment: { type: "queued_command", prompt, commandMode }, type: "attachment" });
    queue("prompt");
    queue("task-notification");
    expect((await read(session)).texts()).toEqual([prompt]);
  });

  test("are told apart from typed commands", async () => {
    session.slash("/clear").slash("/review", "42").user("<bash-input>git commit</bash-input>");
    const reading = await read(
      session.user("<bash-stdout>[main abc1234] Save</bash-stdout><bash-stderr></bash-stderr>"),
    );
    expect([reading.texts("command"), reading.texts()]).toEqual([["/review 42", "!git commit"], []]);
    expect(reading.all("commit")).toMatchObject([{ sha: "abc1234" }]);
  });
});

test("progress records, which repeat output, are skipped and not called unknown", async () => {
  for (const length of [1, 5000])
    session.record({ parentUuid: null, type: "progress", data: { output: "x".repeat(length) } });
  expect((await read(session.prompt("go"))).entries.filter(({ type }) => type !== "facts")).toMatchObject([
    { text: "go" },
  ]);
});

test("an API error is not an answer and costs nothing", async () => {
  const message = {
    model: "<synthetic>",
    content: [{ type: "text", text: "API Error: 529" }],
    usage: { output_tokens: 9 },
  };
  const reading = await read(session.chain({ type: "assistant", message, isApiErrorMessage: true }));
  expect([reading.texts(), reading.texts("tool-output"), reading.all("usage")]).toEqual([[], ["API Error: 529"], []]);
});

describe("rewinding", () => {
  test("is noticed from the prompt that takes another's place, across a compaction", async () => {
    session.prompt("one").answer("1").prompt("two");
    const abandoned = session.lastId;
    session.answer("2").compact().prompt("three").answer("3").rewind(2).prompt("two again");
    expect((await read(session)).all("rewind")).toEqual([{ type: "rewind", fromMessageId: abandoned }]);
  });

  test("is not read into parallel tool results, or into a chain that starts anew", async () => {
    const parentUuid = session.prompt("one").lastId;
    for (const id of ["a", "b"]) session.user([{ type: "tool_result", tool_use_id: id, content: id }], { parentUuid });
    expect((await read(session.user("two", { parentUuid: null }))).all("rewind")).toEqual([]);
  });

  test("history that is appended a second time is read once", async () => {
    for (const record of session.prompt("one").answer("1").records()) session.record(record);
    expect((await read(session.prompt("two"))).texts()).toEqual(["one", "1", "two"]);
  });
});

describe("tools", () => {
  test("a shell call is its command, and an edit is its path and lines", async () => {
    const reading = await read(session.bash('echo "hi"').edit("a.ts", 'say("a")', 'say("b")\ndone()').read("b.ts"));
    expect(reading.texts("tool-input")).toEqual([
      'echo "hi"',
      '/work/app/a.ts\nsay("b")\ndone()\n\nIn place of:\nsay("a")',
      "/work/app/b.ts",
    ]);
    expect(reading.all("file")).toMatchObject([
      { path: "/work/app/a.ts", edited: true, linesAdded: 2, linesRemoved: 1 },
      { path: "/work/app/b.ts", edited: false },
    ]);
  });

  test("a failure names the call that failed", async () => {
    const reading = await read(session.bash("true").bash("false", "Exit code 1", { failed: true }));
    expect(reading.all("failure")).toEqual([{ type: "failure", messageId: reading.all("command")[1].messageId }]);
  });

  test("commits and pull requests count only where they were made", async () => {
    session.bash("cat notes", "[main 1111111] Old\nhttps://github.com/a/b/pull/1").commit("2222222").pullRequest(2);
    session.tool("Bash", { command: "./save" }, "", { result: { gitOperation: { commit: { sha: "3333333" } } } });
    const reading = await read(
      session.record({ type: "pr-link", prNumber: 3, prUrl: "https://github.com/a/b/pull/3" }),
    );
    expect(reading.all("commit").map(({ sha }) => sha)).toEqual(["2222222", "3333333"]);
    expect(reading.all("pull-request").map(({ number }) => number)).toEqual([2, 3]);
  });

  test("to-do items come from TodoWrite, or from the task tools", async () => {
    expect((await read(session.todos({ a: true }))).facts.todos).toEqual([{ text: "a", done: true }]);
    for (const subject of ["b", "c", "d"]) session.tool("TaskCreate", { subject });
    session
      .tool("TaskUpdate", { taskId: "2", status: "completed" })
      .tool("TaskUpdate", { taskId: "1", status: "deleted" });
    expect((await read(session)).facts.todos).toEqual([
      { text: "c", done: true },
      { text: "d", done: false },
    ]);
  });

  const saved = (file) => `<persisted-output>\nOutput too large. Full output saved to: ${file}\n\nPreview: the start`;

  test("a large output is read in full from where it was saved, even after the home has moved", async () => {
    writeFile(path.join(session.file.replace(".jsonl", ""), "tool-results", "b1.txt"), "the start and the end");
    session.bash("make", saved(`/old/home/projects/p/${session.id}/tool-results/b1.txt`));
    for (const reading of [await read(session), await read(session.fork())]) {
      expect(reading.texts("tool-output")).toEqual(["the start and the end"]);
      expect(await reading.recall()).toEqual(["make", "the start and the end"]);
    }
  });

  test("a transcript cannot have a file outside its project folder read", async () => {
    const outside = path.join(home, "private", "tool-results", "b1.txt");
    writeFile(outside, "not history");
    expect((await read(session.bash("make", saved(outside)))).texts("tool-output")).toEqual([saved(outside)]);
  });
});

describe("usage", () => {
  test("one reply on several lines counts once, from its last line", async () => {
    for (const output_tokens of [1, 1, 80]) {
      session.assistant({ type: "text", text: "part" }, { id: "msg_1", usage: { input_tokens: 5, output_tokens } });
    }
    expect((await read(session)).tokens).toEqual({ input: 5, output: 80, cacheRead: 0, cacheWrite: 0 });
  });

  test("records what changes the price", async () => {
    const usage = {
      output_tokens: 1,
      speed: "fast",
      cache_creation: { ephemeral_1h_input_tokens: 7 },
      server_tool_use: { web_search_requests: 2 },
    };
    const reading = await read(session.assistant({ type: "text", text: "hi" }, { usage }));
    expect(reading.all("usage")).toMatchObject([{ fast: true, cacheWriteLong: 7, webSearches: 2 }]);
  });

  test("the context is that of the last reply, not a subagent's, and [1m] widens the window", async () => {
    session.chain({
      type: "attachment",
      attachment: { type: "model", identity: { modelId: "claude-sonnet-4-5[1m]" } },
    });
    session
      .usage({ input: 1, cacheRead: 20, cacheWrite: 300, output: 4000 })
      .subagent("Explore", "look", (subagent) => subagent.answer("ok"));
    expect((await read(session)).facts.context).toEqual({
      usedTokens: 321,
      model: "claude-sonnet-4-5",
      windowTokens: 1_000_000,
    });
  });
});

describe("subagents", () => {
  const sidechain = (type, content, uuid, parentUuid, more = {}) => ({
    type,
    message: { content },
    uuid,
    parentUuid,
    isSidechain: true,
    ...more,
  });

  test("that 1.0 interleaves in the session's file are told apart and named", async () => {
    for (const [prompt, subagent_type] of [
      ["task a", "tester"],
      ["task b", "reviewer"],
    ]) {
      session.assistant({ type: "tool_use", id: prompt, name: "Task", input: { prompt, subagent_type } });
    }
    session.record(sidechain("user", "task b", "b1", null)).record(sidechain("user", "task a", "a1", null));
    session.record(sidechain("assistant", "did b", "b2", "b1")).record(sidechain("assistant", "did a", "a2", "a1"));
    const reading = await read(session);
    const types = new Map(reading.all("subagent").map(({ id, agentType }) => [id, agentType]));
    expect(reading.messages.slice(-2).map(({ subagentId }) => types.get(subagentId))).toEqual(["reviewer", "tester"]);
  });

  test("that 2.0 writes beside the session belong to it, except those that only warm up", async () => {
    session.tool("Task", { prompt: "look", subagent_type: "Explore" }, "ok", { result: { agentId: "a1" } });
    for (const [agentId, prompt] of [
      ["a1", "look"],
      ["a2", "Warmup"],
    ]) {
      const record = sidechain("user", prompt, agentId, null, { agentId, sessionId: session.id });
      writeFile(path.join(path.dirname(session.file), `agent-${agentId}.jsonl`), JSON.stringify(record));
    }
    const reading = await read(session);
    expect([reading.texts(), reading.all("subagent")]).toMatchObject([["look"], [{ id: "a1", agentType: "Explore" }]]);
  });
});

test("a record that shares its line with one that is passed over is counted as skipped", async () => {
  const ignored = JSON.stringify({ type: "file-history-snapshot", snapshot: "x".repeat(2000) });
  fs.appendFileSync(session.prompt("Hello").file, `${ignored}\n${ignored}{"type":"user"}\n`);
  expect((await read(session)).entries.filter(({ type }) => type === "skipped-line")).toHaveLength(1);
});
