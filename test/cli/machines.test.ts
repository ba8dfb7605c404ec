// Machines that are read from a folder. Those reached over ssh are in test/e2e/machines.test.ts.
import fs from "node:fs";
import path from "node:path";
import { claudeSession } from "../support/claude";
import { leftoff } from "../support/cli";
import { indexedEngine } from "../support/engine";
import { createRepository } from "../support/git";
import { scratchHome } from "../support/scratch";
import { daysAgo } from "../support/transcript";

function twoMachines() {
  const [near, far] = [scratchHome(), scratchHome()];
  near.config({ machineSyncMinutes: 0 });
  near.stub("claude", "exit 0");
  return { near, far };
}

async function withDesk(near, far) {
  const engine = await indexedEngine(near);
  await engine.addMachine({ name: "desk", folder: far.home });
  return engine;
}

const places = async (engine, query = "", more = {}) =>
  (await engine.search({ query, ...more })).sessions.map(({ title, machine }) => `${title} @ ${machine}`).sort();

test("the commands add, list and remove a machine, whose rows name it", () => {
  const { near, far } = twoMachines();
  const session = claudeSession(far).prompt("Fix the ledger").answer("Fixed");
  const run = (...args) => leftoff(near, args);
  expect(run("machines", "add", "desk", "--folder", far.home, "--json").json()).toMatchObject({
    machines: [{ name: "desk", sessions: 1, syncedAt: expect.stringMatching(/^\d{4}-/) }],
  });
  expect(run("machines").stdout).toContain("1 session, synced");
  expect(run("search", "ledger").stdout).toContain("@desk");
  expect(run("machines", "remove", "desk", "--json").json()).toEqual({ machines: [] });
  expect(run("list", "--json").json().total).toBe(0);
  expect(fs.existsSync(session.file)).toBe(true);
});

test("a bad name, host or folder is refused, and nothing is added", async () => {
  const { near, far } = twoMachines();
  const engine = await indexedEngine(near);
  for (const name of ["../up", "-x", "a b", "local", "__proto__", ""])
    await expect(engine.addMachine({ name, folder: far.home })).rejects.toThrow("cannot name a machine");
  near.stub("ssh", "exit 255");
  for (const ssh of ["-oProxyCommand=true", "me@-x", "a;b", "a b", "a:b", "$(true)"])
    await expect(engine.addMachine({ name: "box", ssh })).rejects.toThrow("is not a host");
  await expect(engine.addMachine({ name: "box" })).rejects.toThrow("Give either");
  await expect(engine.addMachine({ name: "box", folder: "~/nowhere" })).rejects.toThrow("Connect its disk");
  await expect(engine.addMachine({ name: "box", folder: "~" })).rejects.toThrow("searched already");
  await expect(engine.syncMachines({ name: "box" })).rejects.toThrow("No machine is named");
  expect(await engine.machines()).toEqual([]);
  near.config({ machines: { "../up": { ssh: "box" } } });
  await expect(engine.machines()).rejects.toThrow("config.json");
});

test("machine: filters, and a session on both is listed once, where it went on last, with its marks", async () => {
  const { near, far } = twoMachines();
  claudeSession(near).prompt("Fix the cart").answer("Done");
  claudeSession(far).prompt("Fix the ledger").answer("Done");
  const both = claudeSession(far).prompt("Fix the docs").answer("Done");
  near.write(path.relative(far.home, both.file), fs.readFileSync(both.file));
  const engine = await withDesk(near, far);
  const session = { agent: "claude", id: both.id };
  await engine.mark({ session, change: { pinned: true } });
  expect(await places(engine, "machine:desk")).toEqual(["Fix the ledger @ desk"]);
  expect(await places(engine, "machine:local")).toEqual(["Fix the cart @ null", "Fix the docs @ null"]);
  expect(await places(engine, "-machine:de")).toEqual(await places(engine, "machine:local"));

  both.prompt("And the index page").answer("Done");
  await engine.refresh({ mode: "wait" });
  expect(await places(engine, "docs")).toEqual(["Fix the docs @ desk"]);
  expect(await engine.session(session)).toMatchObject({ pinned: true, messageCount: 4 });
});

test("a folder that is out of reach stays searchable, and says when it was last seen", async () => {
  const { near, far } = twoMachines();
  claudeSession(far).prompt("Fix the ledger").answer("Done");
  const engine = await withDesk(near, far);
  const [{ seenAt }] = await engine.machines();
  fs.renameSync(far.home, `${far.home}-unplugged`);
  await engine.refresh({ mode: "wait" });
  expect(await engine.syncMachines({})).toMatchObject([
    { seenAt, sessions: 1, problem: expect.stringContaining("disk") },
  ]);
  expect((await engine.search({ query: "ledger" })).sessions).toMatchObject([{ machineSeenAt: seenAt }]);
});

test("a path that also exists here is not taken for the session's", async () => {
  const { near, far } = twoMachines();
  const namesake = createRepository(path.join(near.home, "shop"));
  namesake.branch("topic");
  namesake.switch("main");
  const written = claudeSession(far, { cwd: namesake.path, branch: "topic" }).prompt("Fix the ledger");
  written.edit(namesake.file("README.md")).answer("Done").live("busy");
  const engine = await withDesk(near, far);
  const session = { agent: "claude", id: written.id };

  expect(await engine.session(session)).toMatchObject({
    live: null,
    projectPath: `desk:${namesake.path}`,
    project: "shop",
  });
  for (const part of ["status", "branch", "unpushed", "worktrees"] as const)
    expect(await engine.git({ session, part })).toMatchObject({ reason: "other-machine" });
  expect(await places(engine, "", { here: true, folders: [namesake.path] })).toEqual([]);
  expect((await engine.blame({ path: namesake.file("README.md") })).total).toBe(0);
  expect((await engine.openWork({})).items).toEqual([]);
  for (const type of ["resume", "fork"] as const)
    expect(await engine.perform({ type, session, switchBranch: true })).toMatchObject({ kind: "choose" });
  await engine.perform({ type: "continue", session, inAgent: "claude", folder: namesake.path, switchBranch: true });
  expect(namesake.git("branch", "--show-current").trim()).toBe("main");
});

test("one remote makes one project, for lists, blame and Continue Here", async () => {
  const { near, far } = twoMachines();
  const clone = createRepository(path.join(near.home, "work", "store"));
  clone.git("remote", "set-url", "origin", "https://example.com/acme/shop");
  far.write("code/shop/.git/config", '[remote "origin"]\n\turl = git@example.com:acme/shop.git\n');
  claudeSession(near, { cwd: clone.path }).prompt("Fix the cart").answer("Done");
  const written = claudeSession(far, { cwd: "/home/me/code/shop/src", branch: "topic" }).prompt("Fix the ledger");
  written.edit("/home/me/code/shop/README.md").answer("Done");
  const engine = await withDesk(near, far);
  const session = { agent: "claude", id: written.id };

  expect(await engine.session(session)).toMatchObject({ projectPath: clone.path, cwd: "/home/me/code/shop/src" });
  expect(await places(engine, "", { here: true, folders: [clone.path] })).toHaveLength(2);
  expect((await engine.blame({ path: clone.file("README.md") })).sessions).toMatchObject([session]);
  expect((await engine.actions({ session }))[0].title).toBe("Continue Here");
  const effect = await engine.perform({ type: "continue", session, inAgent: "claude" });
  expect(effect).toMatchObject({
    launch: { cwd: clone.path },
    warning: expect.stringContaining("has not been pushed"),
  });
  expect(effect.launch.env).toEqual({});
});

test("a thread runs across machines, along one branch of one project", async () => {
  const { near, far } = twoMachines();
  const clone = createRepository(path.join(near.home, "work", "store"));
  clone.git("remote", "set-url", "origin", "https://example.com/acme/shop");
  for (const name of ["shop", "other"])
    far.write(`code/${name}/.git/config`, `[remote "origin"]\n\turl = git@example.com:acme/${name}.git\n`);
  const onTopic = (home, cwd, days) =>
    claudeSession(home, { cwd, branch: "fix-ledger", at: daysAgo(days) })
      .prompt("Fix the ledger")
      .answer("Done");
  const earlier = onTopic(far, "/home/me/code/shop", 3);
  onTopic(far, "/home/me/code/other", 2);
  const later = onTopic(near, clone.path, 1);
  const engine = await withDesk(near, far);
  const threadOf = async ({ id }) => (await engine.details({ session: { agent: "claude", id } })).related;
  expect(await threadOf(later)).toMatchObject([{ later: false, session: { id: earlier.id, machine: "desk" } }]);
  expect(await threadOf(earlier)).toMatchObject([{ later: true, session: { id: later.id, machine: null } }]);
});
