import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Database } from "../../shared/src/base/sqlite";
import { cliChat, editorChat, setKey, userFolder } from "../fixtures/agents/cursor";
import { CASES } from "../shared/agents/reading";
import { claudeSession } from "../support/claude";
import { commandPath, installCommand } from "../support/cli";
import { indexedEngine } from "../support/engine";
import { createRepository } from "../support/git";
import { scratchHome } from "../support/scratch";
import { runBeside, startSshd } from "../support/sshd";
import { daysAgo } from "../support/transcript";

const servers = [];
afterEach(() => servers.splice(0).forEach((server) => server.stop()));

async function twoMachines(far = scratchHome()) {
  const near = scratchHome();
  near.config({ machineSyncMinutes: 0 });
  const server = await startSshd(far, near);
  servers.push(server);
  const engine = await indexedEngine(near);
  const mirror = path.join(near.home, ".leftoff/machines/box/home");
  const add = async () => (await engine.addMachine({ name: "box", ssh: "box" }))[0];
  const sync = async () => (await engine.syncMachines({}))[0];
  const run = (...args) => runBeside(near, process.execPath, [commandPath(), ...args]);
  const found = async (query) => (await engine.search({ query, all: true, limit: 0, match: "all" })).sessions;
  return { near, far, ...server, engine, mirror, add, sync, run, found };
}

/** A home whose PATH has only these programs. */
function homeWith(...programs) {
  const home = scratchHome();
  for (const program of programs) fs.symlinkSync(`/usr/bin/${program}`, path.join(home.home, "bin", program));
  home.env.PATH = path.join(home.home, "bin");
  return home;
}

const filesIn = (folder) =>
  fs.readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => !entry.isDirectory());
const holds = (folder, text) =>
  filesIn(folder).some((entry) => fs.readFileSync(path.join(entry.parentPath, entry.name)).includes(text));

async function opencodeIn(far) {
  for (const { agent, fixture } of CASES.filter((each) => each.agent.id === "opencode")) {
    const written = await fixture.write(far.home);
    const file = path.join(agent.defaultHomes({ userHome: far.home })[0], "opencode.db");
    if (fs.existsSync(file)) return { ...written, file };
  }
  throw new Error("No fixture wrote a database");
}

test.each(CASES)("$name reads the same from its mirror", async ({ fixture }) => {
  const { far, engine, add } = await twoMachines();
  const { id } = await fixture.write(far.home);
  expect(await add()).toMatchObject({ problem: null, leftOut: [] });
  const read = async (from) => {
    const session = await from.session({ id });
    const { title, cwd, branch, tokens, models, subagentCount } = session;
    const kinds = ["text", "thinking", "tool-input", "tool-output"];
    const { messages } = await from.transcript({ session, kinds, limit: 0 });
    return { title, cwd, branch, tokens, models, subagentCount, texts: messages.map(({ text }) => text) };
  };
  expect(await read(engine)).toEqual(await read(await indexedEngine(far)));
});

test("only history comes over: no credential, setting, table of keys or link", async () => {
  const { near, far, mirror, add, found } = await twoMachines();
  const session = claudeSession(far).prompt("Fix the ledger").answer("Done");
  const secret = "dummy-secret-4711";
  for (const file of [
    ".claude/.credentials.json",
    ".claude.json",
    ".codex/auth.json",
    ".local/share/opencode/auth.json",
  ])
    far.write(file, secret);
  far.write(".claude/settings.json", JSON.stringify({ env: { KEY: secret }, cleanupPeriodDays: 90 }, null, 2));
  fs.symlinkSync(path.join(far.home, ".claude.json"), path.join(path.dirname(session.file), "link.jsonl"));
  const database = await Database.open((await opencodeIn(far)).file);
  database.exec(`CREATE TABLE keys (token); INSERT INTO keys VALUES ('${secret}')`);
  database.close();
  far.stub("sh", 'echo "Welcome"; exec /bin/sh "$@"');

  await add();
  expect((await found("machine:box")).map(({ agent }) => agent).sort()).toEqual(["claude", "opencode"]);
  expect(holds(path.join(near.home, ".leftoff"), secret)).toBe(false);
  expect(filesIn(mirror).filter((entry) => !entry.isFile())).toEqual([]);
  expect(JSON.parse(fs.readFileSync(path.join(mirror, ".claude/settings.json"), "utf8"))).toEqual({
    cleanupPeriodDays: 90,
  });
});

test("of Cursor's databases only the chats come over, and they follow changes and deletions", async () => {
  const { near, far, add, sync, found } = await twoMachines();
  const secret = "dummy-secret-4711";
  const chat = editorChat(far.home, "old-style", {});
  await chat.exchange("Fix the ledger", "Done");
  const workspace = path.join(userFolder(far.home), "workspaceStorage", "0a1b");
  far.write(path.join(workspace, "workspace.json"), JSON.stringify({ folder: "file:///srv/shop" }));
  const own = path.join(workspace, "state.vscdb");
  await setKey(own, "composer.composerData", { allComposers: [{ composerId: chat.id }] }, "ItemTable");
  for (const file of [own, chat.database]) await setKey(file, "cursorAuth/accessToken", secret, "ItemTable");
  await setKey(chat.database, "agentKv:blob:1", secret);
  const terminal = cliChat(far.home);
  await terminal.exchange("Count the wombats", "Three");

  await add();
  expect(await found("ledger")).toMatchObject([{ id: chat.id, cwd: "/srv/shop", machine: "box" }]);
  expect(await found("wombats")).toHaveLength(1);
  expect(holds(path.join(near.home, ".leftoff"), secret)).toBe(false);

  await chat.exchange("And the quokka", "Fed");
  fs.rmSync(path.dirname(terminal.database), { recursive: true });
  expect(await sync()).toMatchObject({ problem: null, leftOut: [] });
  expect([await found("quokka"), await found("wombats")]).toMatchObject([[{ messageCount: 4 }], []]);
});

test("a sync sends only what changed, of files and of tables", async () => {
  const { far, line, add, sync, found } = await twoMachines();
  const session = claudeSession(far).prompt("Fix the ledger").bash("cat blob", randomBytes(1.5e6).toString("hex"));
  const { id, file } = await opencodeIn(far);
  const database = await Database.open(file);
  database.exec("PRAGMA synchronous = OFF");
  for (let at = 0; at < 1000; at++) {
    const sql = "INSERT INTO part (id, message_id, session_id, data) VALUES (?, 'm', 's', ?)";
    database.run(sql, `filler${at}`, randomBytes(1000).toString("hex"));
  }
  await add();
  expect(line.bytes).toBeGreaterThan(2e6);

  session.prompt("And the quokka");
  database.run("UPDATE session SET title = 'Wombat work', time_updated = time_updated + 1 WHERE id = ?", id);
  line.bytes = 0;
  await sync();
  expect(line.bytes).toBeLessThan(2e5);
  expect([...(await found("quokka")), ...(await found("wombat"))]).toMatchObject([{ id: session.id }, { id }]);

  database.exec("DELETE FROM session");
  database.close();
  await sync();
  expect(await found("agent:opencode")).toEqual([]);
});

test("a connection that is cut in mid-sync loses nothing, and the next sync goes on", async () => {
  const { far, line, mirror, add, sync, found } = await twoMachines();
  const session = claudeSession(far).prompt("Fix the ledger").answer("Done");
  await add();
  const copy = path.join(mirror, path.relative(far.home, session.file));
  const before = fs.readFileSync(copy);
  session.bash("cat blob", randomBytes(2e6).toString("hex")).prompt("And the quokka");
  Object.assign(line, { bytes: 0, cutAtBytes: 1e6 });
  expect((await sync()).problem).toContain("was cut");
  expect(fs.readFileSync(copy).equals(before)).toBe(true);
  expect(await found("ledger")).toHaveLength(1);

  line.cutAtBytes = Infinity;
  expect((await sync()).problem).toBeNull();
  expect(fs.readFileSync(copy).equals(fs.readFileSync(session.file))).toBe(true);
  expect(await found("quokka")).toHaveLength(1);
});

test("what the far agent deletes is kept, and what the user deletes there is not", async () => {
  const { far, engine, mirror, add, sync, found } = await twoMachines();
  const old = claudeSession(far, { at: daysAgo(29) })
    .prompt("Fix the ledger")
    .answer("Done");
  fs.utimesSync(old.file, new Date(daysAgo(29)), new Date(daysAgo(29)));
  const young = claudeSession(far).prompt("Fix the cart").answer("Done");
  await add();
  for (const { file } of [old, young]) fs.rmSync(file);
  await sync();
  expect(await found("fix")).toMatchObject([{ id: old.id, kept: true, machine: "box" }]);
  const effect = await engine.perform({ type: "resume", session: { agent: "claude", id: old.id } });
  expect(effect).toMatchObject({ kind: "choose", message: expect.stringContaining("on box has deleted") });

  await engine.removeMachine({ name: "box" });
  expect(fs.existsSync(path.dirname(mirror))).toBe(false);
  expect(await found("fix")).toEqual([]);
});

test("a search starts a sync and does not wait for it; a machine that is off stays searchable", async () => {
  const { near, far, line, engine, add, run, found } = await twoMachines();
  const session = claudeSession(far).prompt("Fix the ledger").answer("Done");
  const { syncedAt } = await add();
  session.prompt("And the quokka");
  far.stub("rsync", 'until [ -e "$HOME/go" ]; do sleep 0.1; done; exec /usr/bin/rsync "$@"');
  const machines = { box: { ssh: "box" } };
  near.config({ machines, machineSyncMinutes: 0.0001 });
  expect((await run("search", "quokka")).status).toBe(1);
  near.config({ machines, machineSyncMinutes: 0 });
  far.write("go", "");
  while ((await engine.machines())[0].syncedAt === syncedAt) await sleep(100);
  expect(await found("quokka")).toHaveLength(1);

  line.isDown = true;
  const { status, stdout, stderr } = await run("machines", "sync");
  expect([status, stdout, stderr]).toEqual([
    2,
    expect.stringContaining("last seen"),
    expect.stringMatching(/^box: .*box.*\n$/),
  ]);
  expect(await found("quokka")).toHaveLength(1);
});

test("resume runs the agent there, in its folder, through the login shell, whatever the folder is called", async () => {
  const { far, add, run } = await twoMachines();
  const cwd = path.join(far.home, `-it's "a" $(touch made) \`touch made\` \\ !x;`);
  fs.mkdirSync(cwd);
  const { id } = claudeSession(far, { cwd }).prompt("Fix the ledger").answer("Done");
  far.write("tools/claude", '#!/bin/sh\nprintf "%s\\n" "$PWD" "$@" > "$HOME/started"\n', 0o755);
  far.write(".bash_profile", 'PATH="$HOME/tools:$PATH"\n');
  await add();
  expect((await run("resume", id, "--print", "--json")).json()).toMatchObject({
    command: "ssh",
    args: expect.arrayContaining(["-t"]),
  });
  expect((await run("resume", id)).status).toBe(0);
  expect(fs.readFileSync(path.join(far.home, "started"), "utf8")).toBe(`${cwd}\n--resume\n${id}\n`);
  expect(filesIn(far.home).filter(({ name }) => name === "made")).toEqual([]);
});

test("an agent that resumes by a file is given the far path", async () => {
  const { far, engine, add } = await twoMachines();
  const { id } = await CASES.find(({ agent }) => agent.id === "pi").fixture.write(far.home);
  await add();
  const { launch } = await engine.perform({ type: "resume", session: { agent: "pi", id }, print: true });
  expect(launch.args.at(-1)).toContain(`${far.home}/.pi/agent/sessions/`);
});

test("a far worktree belongs to the local clone, and Continue Here says what has not been pushed", async () => {
  const { near, far, engine, add, sync } = await twoMachines();
  const there = createRepository(path.join(far.home, "shop"));
  const worktree = there.worktree("topic");
  worktree.commit("Fix the ledger", { "ledger.js": "fixed" });
  const clone = path.join(near.home, "store");
  execFileSync("git", ["clone", "--quiet", there.remote, clone], { env: near.env });
  claudeSession(near, { cwd: clone }).prompt("Fix the cart").answer("Done");
  const written = claudeSession(far, { cwd: worktree.path, branch: "topic" }).prompt("Fix the ledger");
  const session = { agent: "claude", id: written.edit(worktree.file("README.md")).id };
  await add();
  expect(await engine.session(session)).toMatchObject({ projectPath: clone, machine: "box" });
  expect((await engine.blame({ path: path.join(clone, "README.md") })).sessions).toMatchObject([session]);
  const continueHere = () => engine.perform({ type: "continue", session, inAgent: "claude", print: true });
  expect(await continueHere()).toMatchObject({
    launch: { cwd: clone },
    warning: expect.stringContaining("were not pushed"),
  });

  worktree.push();
  execFileSync("git", ["fetch", "--quiet"], { cwd: clone, env: near.env });
  await sync();
  expect((await continueHere()).warning).toContain("is on main");
});

describe("one clear message", () => {
  test("for a refused key, and for a host key that is unknown or has changed", async () => {
    const { configure, knownHosts, engine, add } = await twoMachines();
    configure({ key: "stranger" });
    await expect(add()).rejects.toThrow("box refused the key");
    configure({ knownAs: "stranger" });
    await expect(add()).rejects.toThrow("has changed");
    configure({ knownAs: "" });
    await expect(add()).rejects.toThrow("is not known yet");
    expect([fs.readFileSync(knownHosts, "utf8"), await engine.machines()]).toEqual(["", []]);
  });

  test("for a far side without rsync, or without sqlite3", async () => {
    const { far, add, found } = await twoMachines(homeWith("sh", "ls"));
    claudeSession(far).prompt("Fix the ledger").answer("Done");
    await opencodeIn(far);
    await expect(add()).rejects.toThrow("rsync is not installed on box");
    fs.symlinkSync("/usr/bin/rsync", path.join(far.home, "bin/rsync"));
    expect((await add()).leftOut).toEqual([expect.stringMatching(/opencode.db was left out.*install sqlite3/)]);
    expect(await found("")).toMatchObject([{ agent: "claude" }]);
  });

  test.each(["ssh", "rsync"])("for a missing %s here", async (missing) => {
    const near = scratchHome();
    installCommand(near);
    // Leftoff also looks in the usual folders, so the program has to be hidden and not only left off the PATH.
    const script = `mount --bind /dev/null /usr/bin/${missing} && leftoff machines add box --ssh box`;
    const { status, stderr } = await runBeside(near, "unshare", [
      "--map-root-user",
      "--mount",
      "--net",
      "sh",
      "-c",
      script,
    ]);
    expect([status, stderr]).toEqual([
      2,
      expect.stringMatching(`^[^\\n]*${missing} is not installed on this machine[^\\n]*\\n$`),
    ]);
  });

  test("for a full disk", async () => {
    const { near, far } = await twoMachines();
    installCommand(near);
    claudeSession(far).prompt("Fix the ledger").bash("cat blob", randomBytes(2e6).toString("hex"));
    const script =
      "mkdir small; mount -t tmpfs -o size=2m tmpfs small; LEFTOFF_HOME=~/small leftoff machines add box --ssh box";
    const { status, stderr } = await runBeside(near, "unshare", ["--map-root-user", "--mount", "sh", "-c", script]);
    expect([status, stderr]).toEqual([2, "box: The disk is full. Free some space, and sync again.\n"]);
  });
});
