import fc from "fast-check";
import fs from "node:fs";
import path from "node:path";
import { claudeSession } from "../../support/claude";
import { codexSession } from "../../support/codex";
import { indexedEngine } from "../../support/engine";
import { createRepository } from "../../support/git";
import { daysAgo } from "../../support/transcript";
import { history } from "../search/searching";
import { contentsOf, freshContents } from "./contents";

const WORDS = ["alpha", "beta", "gamma", "delta"];
const linesOf = (file) => fs.readFileSync(file, "utf8").split(/(?<=\n)/);

const CHANGES = {
  prompt: (session, word) => session.prompt(`Do ${word}`),
  answer: (session, word) => session.answer(`Did ${word}`),
  tool: (session, word) => session.bash(`make ${word}`, `${word} failed`, { failed: true }).edit(`${word}.ts`),
  subagent: (session, word) => session.subagent("scout", word, (subagent) => subagent.answer(`Saw ${word}`)),
  rewind: (session, word) => session.prompt("Oops").answer(word).rewind().prompt("Again"),
  title: (session, word) => session.title(`About ${word}`),
  damage: (session) => session.raw('{"type":"user","mess\n'),
  shrink: ({ file }) =>
    fs.writeFileSync(
      file,
      linesOf(file)
        .slice(0, Math.max(4, linesOf(file).length - 2))
        .join(""),
    ),
  rewrite({ file }, word) {
    fs.writeFileSync(`${file}.new`, fs.readFileSync(file, "utf8").replaceAll(word, word.toUpperCase()));
    fs.renameSync(`${file}.new`, file);
  },
};

test("refreshing after any series of appends and rewrites equals a fresh index", () => {
  const step = fc.tuple(fc.nat(2), fc.constantFrom(...Object.keys(CHANGES)), fc.constantFrom(...WORDS), fc.boolean());
  return fc.assert(
    fc.asyncProperty(fc.array(step, { minLength: 8, maxLength: 16 }), async (steps) => {
      const h = await history((home) => {
        const parent = claudeSession(home).prompt("Start alpha").answer("Started").prompt("Go on").answer("Gone");
        return [parent, parent.fork().prompt("Aside"), codexSession(home).prompt("Start beta").answer("Started")];
      });
      for (const [which, change, word, refresh] of steps) {
        CHANGES[change](h.sessions[which], word);
        if (refresh) await h.refresh();
      }
      await h.refresh();
      expect(await contentsOf(h.engine, WORDS)).toEqual(await freshContents(h.home, WORDS));
    }),
    { seed: Number(process.env.LEFTOFF_SEED ?? 20_262), numRuns: 12 },
  );
});

test("a fork that was indexed first gives its parent's turns and spending back, and takes them when the parent goes", async () => {
  const h = await history((home) => {
    const parent = claudeSession(home).usage({ output: 1e6 }).prompt("Plan").answer("Postgres");
    const fork = parent.fork().usage({ output: 2e6 }).prompt("Or?").answer("Redis");
    fs.renameSync(parent.file, `${parent.file}.away`);
    return { parent, fork };
  });
  const fork = () => h.engine.session(h.ref("fork"));
  expect(await fork()).toMatchObject({ parentId: null, costUsd: 45 });
  fs.renameSync(`${h.sessions.parent.file}.away`, h.sessions.parent.file);
  await h.refresh();
  expect(await fork()).toMatchObject({ parentId: h.sessions.parent.id, costUsd: 30, messageCount: 4 });
  fs.rmSync(h.sessions.parent.file);
  await h.refresh();
  expect(await fork()).toMatchObject({ parentId: null, costUsd: 45 });
});

test("marks survive a rebuild, a deleted index and a moved transcript, and are the same in another engine", async () => {
  const h = await history((home) => ({ one: claudeSession(home).prompt("Hello ledger") }));
  await h.mark("one", { pinned: true, archived: true, addTags: ["#Bug", "bug", "ui"], name: "Mine" });
  const marks = { pinned: true, archived: true, tags: ["Bug", "ui"], title: "Mine" };
  await h.engine.refresh({ mode: "wait", rebuild: true });
  expect(await h.engine.session(h.ref("one"))).toMatchObject(marks);

  const data = path.join(h.home.home, ".leftoff");
  for (const name of fs.readdirSync(data)) if (name.startsWith("index")) fs.rmSync(path.join(data, name));
  const folder = path.dirname(h.sessions.one.file);
  fs.renameSync(folder, `${folder}-moved`);
  const other = await indexedEngine(h.home);
  expect(await other.session(h.ref("one"))).toMatchObject(marks);
  await other.mark({ session: h.ref("one"), change: { removeTags: ["BUG"], name: "" } });
  expect(await h.engine.session(h.ref("one"))).toMatchObject({ tags: ["ui"], title: "Hello ledger" });
});

test("the agent's own archive and tag can be undone here", async () => {
  const h = await history((home) => ({
    one: claudeSession(home).prompt("Hi").record({ type: "tag", tag: "theirs" }).archive(),
  }));
  expect(await h.engine.session(h.ref("one"))).toMatchObject({ archived: true, tags: ["theirs"] });
  expect(await h.mark("one", { archived: false, removeTags: ["theirs"] })).toMatchObject({ archived: false, tags: [] });
});

test("a folder from a variable is remembered, and its sessions stay while it is unreachable", async () => {
  const h = await history(() => ({}));
  const configFolder = path.join(h.home.home, "disk", "claude");
  const session = claudeSession(h.home, { configFolder }).prompt("On the other disk");
  await indexedEngine({ env: { ...h.home.env, CLAUDE_CONFIG_DIR: configFolder } });
  expect(await h.engine.refresh({ mode: "wait", rebuild: true })).toMatchObject({ sessions: 1 });
  fs.renameSync(configFolder, `${configFolder}-unplugged`);
  expect(await h.refresh()).toMatchObject({ sessions: 1 });
  fs.renameSync(`${configFolder}-unplugged`, configFolder);
  fs.rmSync(session.file);
  expect(await h.refresh()).toMatchObject({ sessions: 0 });
});

test("the same session in two folders is one, with the longer copy's text", async () => {
  const h = await history((home) => {
    const short = claudeSession(home).prompt("Hello");
    fs.cpSync(short.configFolder, path.join(home.home, "backup"), { recursive: true });
    short.file = short.file.replace(".claude", "backup");
    home.config({ keep: "off", agents: { claude: { folders: ["~/backup"] } } });
    return { one: short.answer("Only in the backup") };
  });
  expect(await h.found("")).toEqual(["one"]);
  expect(await h.found("backup")).toEqual(["one"]);
});

test("a project outlives its worktree, and c: is C:", async () => {
  let repository;
  const h = await history((home) => {
    repository = createRepository(path.join(home.home, "shop"));
    const sessions = ["c:\\code\\app", "C:\\code\\app\\", repository.worktree("topic").path];
    return sessions.map((cwd) => claudeSession(home, { cwd }).prompt("Hi"));
  });
  fs.rmSync(h.sessions[2].cwd, { recursive: true });
  await h.engine.refresh({ mode: "wait", rebuild: true });
  const { projects } = await h.engine.facets({});
  expect(projects.sort((a, b) => a.count - b.count)).toEqual([
    { name: "shop", path: repository.path, count: 1 },
    { name: "app", path: "C:\\code\\app", count: 2 },
  ]);
});

test("forgetting leaves none of a session's text in the data folder", async () => {
  const h = await history((home) => ({
    secret: claudeSession(home).prompt("Hello").answer("The xylophonic plan").bash("cat", "quetzalcoatl"),
    other: claudeSession(home).prompt("Hello"),
  }));
  for (const name of ["index-v1.db", "index-v1.db-wal", "index-v20.db", "index-unpacked/left.jsonl"])
    h.home.write(`.leftoff/${name}`, "The xylophonic plan, as another release indexed it");
  await h.engine.perform({ type: "forget", session: h.ref("secret") });
  await h.engine.refresh({ mode: "wait" });
  expect(await h.found("hello")).toEqual(["other"]);
  const data = path.join(h.home.home, ".leftoff");
  const stored = fs
    .readdirSync(data)
    .map((name) => fs.readFileSync(path.join(data, name), "latin1"))
    .join();
  expect(stored).not.toMatch(/ylophonic|uetzalcoatl/);
});

test("a forgotten title stays out when the agent's list outlives the transcript", async () => {
  const h = await history((home) => ({
    secret: codexSession(home).prompt("Hello").title("The xylophonic plan"),
    other: codexSession(home).prompt("Hello"),
  }));
  await h.engine.perform({ type: "forget", session: h.ref("secret") });
  await h.refresh();
  fs.rmSync(h.sessions.secret.file);
  h.sessions.other.title("Greetings");
  await h.refresh();
  expect(await h.found("greetings")).toEqual(["other"]);
  const data = path.join(h.home.home, ".leftoff");
  const stored = fs.readdirSync(data).map((name) => fs.readFileSync(path.join(data, name), "latin1"));
  expect(stored.join()).not.toMatch(/ylophonic/);
});

test("keeps its files from other users, and removes an index version that nobody has opened for a week", async () => {
  const h = await history(() => ({}));
  const [stale, recent] = ["index-v0.db", "index-v99.db"].map((name) => h.home.write(`.leftoff/${name}`, ""));
  fs.utimesSync(stale, new Date(daysAgo(8)), new Date(daysAgo(8)));
  await h.refresh();
  expect([stale, recent].map((file) => fs.existsSync(file))).toEqual([false, true]);

  const data = path.join(h.home.home, "elsewhere");
  await indexedEngine({ env: { ...h.home.env, LEFTOFF_HOME: data } });
  for (const name of [".", ...fs.readdirSync(data)])
    expect([name, fs.statSync(path.join(data, name)).mode & 0o077]).toEqual([name, 0]);
});

test("a message past the limit is indexed up to it, and doctor says so", async () => {
  const h = await history((home) => ({
    one: claudeSession(home)
      .prompt("Hi")
      .bash("cat", `early ${"x ".repeat(11e6)}late`)
      .answer("after"),
  }));
  expect([await h.found("early"), await h.found("late "), await h.found("after")]).toEqual([["one"], [], ["one"]]);
  expect(JSON.stringify(await h.engine.diagnostics())).toContain("1 message indexed only up to 4,000,000 characters");
});

test("a model that only contains a known name has no price, until config.json gives one", async () => {
  const h = await history((home) => ({
    one: claudeSession(home, { model: "claude-sonnet-4-5-turbo" }).usage({ input: 1e5 }).prompt("Hi").answer("Hello"),
  }));
  expect(await h.engine.session(h.ref("one"))).toMatchObject({ costUsd: null, context: { windowIsGuess: true } });
  h.home.config({ models: { "claude-sonnet-4-5-turbo": { input: 10, output: 20, window: 400_000 } } });
  expect(await h.engine.session(h.ref("one"))).toMatchObject({
    costUsd: 1,
    context: { percent: 25, windowIsGuess: false },
  });
});

test("pruning spares the marks of sessions on a disk that is unplugged, even after a rebuild", async () => {
  const h = await history((home) => {
    home.config({ keep: "off", agents: { claude: { folders: ["~/disk"] } } });
    const away = claudeSession(home, { configFolder: path.join(home.home, "disk") }).prompt("Away");
    return { away, gone: codexSession(home).prompt("Gone") };
  });
  for (const name of ["away", "gone"]) await h.mark(name, { pinned: true });
  fs.renameSync(h.sessions.away.configFolder, path.join(h.home.home, "unplugged"));
  fs.rmSync(h.sessions.gone.file);
  await h.engine.refresh({ mode: "wait", rebuild: true });
  expect((await h.engine.clean({ prune: true })).orphanedMarks).toEqual([h.ref("gone")]);
  fs.renameSync(path.join(h.home.home, "unplugged"), h.sessions.away.configFolder);
  await h.refresh();
  expect(await h.found("is:pinned")).toEqual(["away"]);
});

test("a session resumes where it began, and names the folder that it ended in", async () => {
  const h = await history((home) => ({
    moved: claudeSession(home, { cwd: "/work/shop" }).prompt("Go").user("Go on", { cwd: "/work/warehouse" }),
    stayed: claudeSession(home, { cwd: "/work/shop" }).user("Go", {}).user("On", { cwd: "/tmp" }).prompt("Back"),
  }));
  expect(await h.engine.session(h.ref("moved"))).toMatchObject({ cwd: "/work/shop", lastCwd: "/work/warehouse" });
  expect(await h.engine.session(h.ref("stayed"))).not.toHaveProperty("lastCwd");
});

test("doctor calls a record of an unknown kind a problem only when it holds text", async () => {
  const h = await history((home) => ({
    one: claudeSession(home)
      .prompt("Go")
      .record({ type: "heartbeat", count: 1 })
      .record({ type: "voice-note", transcript: "Use the staging database" })
      .record({ type: "voice-note", seconds: 0 }),
  }));
  const checks = (await h.engine.diagnostics()).sections.flatMap(({ checks }) => checks);
  expect(checks.filter(({ text }) => text.includes("unknown type"))).toMatchObject([
    {
      level: "problem",
      text: `Claude Code: 2 records of the unknown type "voice-note", 1 with text, as in ${h.sessions.one.file}`,
    },
    { level: "info", text: 'Claude Code: 1 record of the unknown type "heartbeat", with no text' },
  ]);
});
