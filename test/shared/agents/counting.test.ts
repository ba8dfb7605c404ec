import fs from "node:fs";
import { claudeSession } from "../../support/claude";
import { indexedEngine } from "../../support/engine";
import { FORMATS } from "../../support/reader";
import { scratchHome } from "../../support/scratch";

describe.each(FORMATS)("$name in the index", ({ agent, start }) => {
  test("a fork does not count its parent's usage again, and a subagent's counts for the session", async () => {
    const scratch = scratchHome();
    const parent = start(scratch).usage({ output: 1 }).prompt("one").answer("1");
    const fork = parent.fork().usage({ output: 20 }).prompt("two").answer("2");
    parent.usage({}).subagent("Explore", "look", (subagent) => subagent.usage({ output: 300 }).answer("found"));
    const engine = await indexedEngine(scratch);
    expect(await engine.session({ id: parent.id })).toMatchObject({
      tokens: { output: 301 },
      parentId: null,
      subagentCount: 1,
    });
    expect(await engine.session({ id: fork.id })).toMatchObject({
      tokens: { output: 20 },
      parentId: parent.id,
      messageCount: 4,
    });
  });

  test("17 pull requests in four repositories are all kept", async () => {
    const scratch = scratchHome();
    const session = start(scratch).prompt("Open them all");
    for (let index = 0; index < 17; index++) session.pullRequest(1 + Math.floor(index / 4), `acme/app-${index % 4}`);
    const engine = await indexedEngine(scratch);
    const { pullRequests } = await engine.activity({ session: { agent: agent.id, id: session.id } });
    expect(new Set(pullRequests.map(({ url }) => url)).size).toBe(17);
  });

  test("a file that shrank is read again, and its marks stay", async () => {
    const scratch = scratchHome();
    const session = start(scratch).prompt("one").answer("1");
    const { size } = fs.statSync(session.file);
    session.prompt("two").answer("2");
    const engine = await indexedEngine(scratch);
    await engine.mark({ session: { agent: agent.id, id: session.id }, change: { pinned: true } });
    fs.truncateSync(session.file, size);
    await engine.refresh({ mode: "wait" });
    expect(await engine.session({ id: session.id })).toMatchObject({ messageCount: 2, pinned: true });
  });
});

test("the first real prompt is the title, after a slash command and hundreds of other records", async () => {
  const scratch = scratchHome();
  const session = claudeSession(scratch).slash("/model", "haiku");
  for (let count = 0; count < 400; count++) session.user("Injected context", { isMeta: true });
  session.prompt("The real question").answer("An answer");
  expect((await (await indexedEngine(scratch)).session({ id: session.id })).title).toBe("The real question");
});

test("a new model whose name contains an older one's has no known price", async () => {
  const scratch = scratchHome();
  const run = (model) => claudeSession(scratch, { model }).usage({ output: 1_000_000 }).prompt("go").answer("ok");
  const [known, unknown] = [run("claude-sonnet-4-5-20250929"), run("claude-sonnet-4-5-turbo")];
  const engine = await indexedEngine(scratch);
  expect([
    (await engine.session({ id: known.id })).costUsd,
    (await engine.session({ id: unknown.id })).costUsd,
  ]).toEqual([15, null]);
});
