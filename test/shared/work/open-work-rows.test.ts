import fs from "node:fs";
import path from "node:path";
import { needsYou, WorkController } from "@leftoff/shared";
import { hoursAgo } from "../../support/transcript";
import { on, rowOf, world } from "./world";

test("each changed file goes to the session that edited it last, and the rest to the checkout's newest", async () => {
  const { home, shop, session, engine } = world();
  const tree = shop.worktree("tree").write({ "far.js": "" });
  shop.write({ "cart.js": "", "both.js": "", "tax.js": "", "by-hand.js": "" });
  const link = path.join(home.home, "link");
  fs.symlinkSync(shop.path, link);
  const cart = session(shop, "Cart", { at: hoursAgo(9) })
    .edit("cart.js")
    .edit("both.js")
    .edit(tree.file("far.js"));
  const tax = session(shop, "Tax", { at: hoursAgo(5), cwd: link })
    .edit("tax.js")
    .edit("both.js");
  const question = session(shop, "A question").read("cart.js");
  const opened = await engine();
  const work = await opened.openWork({});
  expect([cart, tax, question].map((chat) => rowOf(work, chat).changedPaths.toSorted())).toEqual([
    ["cart.js", "far.js"],
    ["both.js", "tax.js"],
    ["by-hand.js"],
  ]);
  fs.rmSync(shop.file("by-hand.js"));
  const later = await opened.openWork({});
  expect([cart, question].map((chat) => rowOf(later, chat).band)).toEqual(["to-finish", "idle"]);
});

test("an exported note is not unfinished work, until it is edited", async () => {
  const { shop, session, engine } = world();
  const chat = session();
  const opened = await engine();
  const { paths } = await opened.export({ ...on(chat), to: "notes" });
  expect(shop.git("status", "--short")).toContain("docs/");
  expect(rowOf(await opened.openWork({}), chat)).toMatchObject({ band: "idle", changedFiles: 0 });
  fs.appendFileSync(paths[0], "My own thoughts.\n");
  expect(rowOf(await opened.openWork({}), chat)).toMatchObject({ band: "to-finish", changedFiles: 1 });
});

test("Mark Done takes a session out of the count on every surface, until it does something new", async () => {
  const { session, engine } = world();
  const chat = session().live("waiting");
  const [here, there] = [await engine(), await engine()];
  const count = async () => {
    await there.refresh({ mode: "wait" });
    return (await there.search({ query: "", filters: { status: "active" } })).sessions.filter(needsYou).length;
  };
  expect(await count()).toBe(1);
  const { key, fingerprint } = rowOf(await here.openWork({}), chat);
  await here.perform({ type: "mark-done", key, fingerprint });
  expect(await count()).toBe(0);
  chat.prompt("And the docs?").answer("Which ones?").live("waiting");
  expect(await count()).toBe(1);
});

test("reading Open Work leaves the user's data alone, even when a mark has lapsed", async () => {
  const { home, shop, session, engine } = world();
  const chat = session(shop.write({ "a.txt": "" }));
  const opened = await engine();
  const { key, fingerprint } = rowOf(await opened.openWork({}), chat);
  await opened.perform({ type: "mark-done", key, fingerprint });
  const folder = path.join(home.home, ".leftoff");
  const stored = () =>
    ["user.db", "user.db-wal"]
      .map((name) => path.join(folder, name))
      .map((file) => fs.existsSync(file) && fs.readFileSync(file, "base64"));
  const before = stored();
  shop.write({ "b.txt": "" });
  expect(rowOf(await opened.openWork({}), chat).done).toBe(false);
  expect(stored()).toEqual(before);
  fs.rmSync(shop.file("b.txt"));
  await opened.perform({ type: "mark-done", key, fingerprint });
  expect(rowOf(await opened.openWork({}), chat).done).toBe(true);
});

test("an open list reads new transcripts on Refresh, and follows the index and git by itself", async () => {
  const { shop, session, engine } = world();
  const first = session();
  const opened = await engine();
  let listen;
  const controller = new WorkController({
    engine: opened,
    catchUp: () => opened.refresh({ mode: "wait" }),
    onChange: (state) => state.isLoading || listen(state.work),
  });
  const next = (act) => new Promise((resolve) => ((listen = resolve), act()));
  try {
    await next(() => controller.load());
    const second = session(shop, "Tune the cache");
    expect(rowOf(await next(() => controller.refresh()), second)).toBeDefined();
    controller.follow(await opened.observe());
    await opened.mark({ ...on(first), change: { archived: true } });
    const status = await opened.observe();
    expect(rowOf(await next(() => controller.follow(status)), first)).toBeUndefined();
    expect(rowOf(await next(() => shop.write({ "a.txt": "" })), second).changedFiles).toBe(1);
  } finally {
    controller.stop();
  }
});

test("a surface that only watches the status is told of Mark Done", async () => {
  const { session, engine } = world();
  const chat = session().live("waiting");
  const [watching, marking] = [await engine(), await engine()];
  const { key, fingerprint } = rowOf(await marking.openWork({}), chat);
  const before = await watching.observe();
  await marking.perform({ type: "mark-done", key, fingerprint });
  expect((await watching.observe()).revision).not.toBe(before.revision);
});

test("pr: finds a pull request that a prompt names, which does not become the session's own", async () => {
  const { shop, session, engine } = world();
  const url = "https://github.com/acme/shop/pull/174";
  const prompts = ["Review PR 174", "what is wrong with #174?", `See ${url}/files`, "Close issue #174", "Fix line 174"];
  const chats = prompts.map((prompt) => session(shop, prompt));
  const linking = session(shop, `Update ${url}`).bash("gh pr edit 174", url);
  const opened = await engine();
  const found = async (query) =>
    (await opened.search({ query })).sessions.map(({ id, pullRequest }) => [id, pullRequest?.number]).sort();
  expect(await found("pr:174")).toEqual(
    [...chats.slice(0, 3).map(({ id }) => [id, undefined]), [linking.id, 174]].sort(),
  );
  expect(await found(`pr:${url}`)).toHaveLength(2);
  expect((await opened.activity(on(chats[2]))).pullRequests).toEqual([]);
});
