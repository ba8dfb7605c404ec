import { spawnSync } from "node:child_process";
import { describeContext } from "@leftoff/shared";
import { claudeSession } from "../../support/claude";
import { codexSession } from "../../support/codex";
import { indexedEngine } from "../../support/engine";
import { scratchHome } from "../../support/scratch";
import { on } from "./world";

async function watched(home, chat) {
  const engine = await indexedEngine(home);
  const read = async () => {
    await engine.refresh({ mode: "wait" });
    return engine.session({ id: chat.id });
  };
  return { engine, read };
}

const stateOf = async (home, chat) => (await watched(home, chat)).read();

describe("live", () => {
  test.each([
    ["busy", "running"],
    ["waiting", "waiting"],
    ["idle", "idle"],
  ])("a process that says %s is %s", async (status, live) => {
    const home = scratchHome();
    expect(await stateOf(home, claudeSession(home).prompt("Work").live(status))).toMatchObject({ live, unread: false });
  });

  test("a status file whose process is gone means nothing", async () => {
    const home = scratchHome();
    const chat = claudeSession(home).prompt("Work").live("busy", spawnSync("true").pid);
    expect((await stateOf(home, chat)).live).toBeNull();
  });
});

describe("unread", () => {
  async function unread() {
    const home = scratchHome();
    home.stub("claude", "exit 0");
    const chat = claudeSession(home, { cwd: home.home }).prompt("Work").live("busy");
    const { engine, read } = await watched(home, chat);
    expect((await read()).unread).toBe(false);
    chat.answer("Done.").exit();
    expect((await read()).unread).toBe(true);
    return { home, chat, engine, read };
  }

  test("is the same on another surface, and outlasts looking at the details", async () => {
    const { home, chat, engine } = await unread();
    await engine.details(on(chat));
    await engine.openWork({});
    expect((await stateOf(home, chat)).unread).toBe(true);
  });

  test.each([
    ["resuming", ({ engine, chat }) => engine.perform({ type: "resume", ...on(chat) })],
    ["a later prompt", ({ chat }) => chat.at(Date.now() + 1000).prompt("More")],
    ["opening the transcript", ({ engine, chat }) => engine.perform({ type: "open-transcript-file", ...on(chat) })],
    ["Mark as Read", ({ engine, chat }) => engine.perform({ type: "mark-read", ...on(chat) })],
  ])("is cleared by %s", async (_, act) => {
    const state = await unread();
    await act(state);
    expect((await state.read()).unread).toBe(false);
  });

  test("is cleared after 24 hours", async () => {
    const { read } = await unread();
    const nowMs = Date.now();
    const clock = jest.spyOn(Date, "now");
    try {
      clock.mockReturnValue(nowMs + 23 * 3_600_000);
      expect((await read()).unread).toBe(true);
      clock.mockReturnValue(nowMs + 25 * 3_600_000);
      expect((await read()).unread).toBe(false);
    } finally {
      clock.mockRestore();
    }
  });
});

describe("cost", () => {
  test("counts a reply on several lines once, with its subagents, and leaves out what a fork inherited", async () => {
    const home = scratchHome();
    const parent = claudeSession(home).usage({ output: 1_000_000 }).prompt("Work");
    for (const text of ["One", "Two"]) parent.assistant({ type: "text", text }, { id: "msg_one_reply" });
    const fork = parent.fork().usage({ output: 100_000 }).prompt("Again").answer("Done.");
    parent.usage({}).subagent("Explore", "Look", (helper) => helper.usage({ output: 200_000 }).answer("Seen."));
    expect(await stateOf(home, parent)).toMatchObject({ costUsd: expect.closeTo(18), tokens: { output: 1_200_000 } });
    expect(await stateOf(home, fork)).toMatchObject({ costUsd: expect.closeTo(1.5), models: ["claude-sonnet-4-5"] });
  });

  test("a new model is not priced as the one that its name contains, until config.json prices it", async () => {
    const home = scratchHome();
    const model = "claude-sonnet-4-5-ultra";
    const chat = claudeSession(home, { model })
      .usage({ input: 50_000, output: 1_000_000 })
      .prompt("Work")
      .answer("Done.");
    expect(await stateOf(home, chat)).toMatchObject({ costUsd: null, context: { windowIsGuess: true } });
    home.config({ models: { [model]: { input: 20, output: 2, window: 100_000 } } });
    expect(await stateOf(home, chat)).toMatchObject({
      costUsd: expect.closeTo(3),
      context: { percent: 50, windowIsGuess: false },
    });
  });

  test("counts lines added and removed", async () => {
    const home = scratchHome();
    const chat = claudeSession(home).prompt("Work").write("a.js", "1\n2\n3\n").edit("a.js", "1\n2", "1\ntwo");
    expect(await stateOf(home, chat)).toMatchObject({ linesAdded: 4, linesRemoved: 1 });
  });
});

describe("context", () => {
  test("is the size of the last request, with the number of compactions", async () => {
    const home = scratchHome();
    const chat = claudeSession(home).usage({ cacheRead: 190_000 }).prompt("Work").answer("Full.").compact();
    chat.usage({ input: 4000, cacheRead: 160_000 }).prompt("More").answer("Done.");
    const { context, compactions } = await stateOf(home, chat);
    expect(describeContext(context, compactions)).toMatch(/^82% \(164k of 200k.*\), 1 compaction$/);
  });

  test("takes the window from the transcript where it is recorded", async () => {
    const home = scratchHome();
    const chat = codexSession(home).usage({ input: 129_200 }).prompt("Work").answer("Done.");
    expect((await stateOf(home, chat)).context).toMatchObject({ windowTokens: 258_400, windowIsGuess: false });
  });
});
