import { connectEngine, environmentOf, LeftoffError, openEngine, watchIndex } from "@leftoff/shared";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { tryLock } from "../../../shared/src/base/lock";
import { indexPath } from "../../../shared/src/index/file";
import { claudeSession } from "../../support/claude";
import { leftoff } from "../../support/cli";
import { codexSession } from "../../support/codex";
import { helperScript } from "../../support/engine";
import { scratchHome } from "../../support/scratch";
import { hoursAgo } from "../../support/transcript";
import { contentsOf } from "../index/contents";

function homeWith(...prompts) {
  const home = scratchHome();
  home.config({ keep: "off" });
  return { home, sessions: prompts.map((prompt) => claudeSession(home).prompt(prompt)) };
}

test("an engine in another process answers, reports faults and progress, and drops an aborted call", async () => {
  const { home, sessions } = homeWith("Fix the ledger");
  const engine = connectEngine({ env: home.env, helperScript: helperScript() });
  await engine.refresh({ mode: "wait" });
  expect(await engine.search({ query: "ledg" })).toMatchObject({ total: 1 });
  await expect(engine.session({ id: "nope" })).rejects.toBeInstanceOf(LeftoffError);

  const pieces = [];
  await engine.export(
    { session: { agent: "claude", id: sessions[0].id } },
    { onProgress: (piece) => pieces.push(piece) },
  );
  expect(pieces.join("")).toContain("Fix the ledger");

  const controller = new AbortController();
  const aborted = engine.search({ query: "ledger" }, { signal: controller.signal });
  controller.abort();
  await expect(aborted).rejects.toMatchObject({ name: "AbortError" });

  await engine.close();
  expect(await engine.status()).toMatchObject({ sessions: 1 });
  await engine.close();
});

test("a first run says that it is indexing, and fills in from another process", async () => {
  const { home } = homeWith("One", "Two");
  const engine = openEngine({ env: home.env, helperScript: helperScript() });
  const seen = [];
  await new Promise((resolve, reject) => {
    const stop = watchIndex(engine, {
      onChange: (status) => (seen.push(status), status.indexing || resolve(stop())),
      onError: reject,
    });
  });
  expect(seen[0]).toMatchObject({ indexing: true });
  expect(seen.at(-1)).toMatchObject({ sessions: 2 });
  await engine.close();
});

test("a watcher that is stopped by its own listener asks for nothing more", async () => {
  const engine = { agents: async () => [], observe: jest.fn(), refresh: jest.fn(async () => ({ indexing: true })) };
  jest.useFakeTimers();
  const stop = watchIndex(engine, { onChange: () => stop(), onError: () => {} });
  await jest.advanceTimersByTimeAsync(10_000);
  jest.useRealTimers();
  expect(engine.refresh).toHaveBeenCalledTimes(1);
  expect(engine.observe).not.toHaveBeenCalled();
});

test("a large history is read in a thread, newest first, and can be searched while it fills", async () => {
  const { home } = homeWith();
  const log = Array.from({ length: 60_000 }, (_, at) => `line${at}`).join(" ");
  const sessions = Array.from({ length: 40 }, (_, at) =>
    claudeSession(home, { at: hoursAgo(at + 1) })
      .prompt("ledger")
      .bash("cat", log),
  );
  const [engine, reader] = [1, 2].map(() => openEngine({ env: home.env, helperScript: helperScript() }));
  const stop = new AbortController();
  const onProgress = ({ sessionsRead }) => sessionsRead > 0 && stop.abort();
  await expect(engine.refresh({ mode: "wait" }, { onProgress, signal: stop.signal })).rejects.toMatchObject({
    name: "AbortError",
  });

  const early = (await reader.search({ query: "ledger", sort: "time" })).sessions.map(({ id }) => id);
  expect(early.length).toBeLessThan(40);
  expect(early).toEqual(sessions.slice(0, Math.max(1, early.length)).map(({ id }) => id));
  await engine.refresh({ mode: "wait" });
  expect(await reader.search({ query: "line59999" })).toMatchObject({ total: 40 });
  await Promise.all([engine.close(), reader.close()]);
});

test.each([200, 450])("the thread reads each of %i sessions as itself", async (count) => {
  const { home, sessions } = homeWith(...Array.from({ length: count }, (_, at) => `Fix ledger${at}x`));
  sessions[0].bash("cat", "padding ".repeat(2_200_000));
  const engine = openEngine({ env: home.env, helperScript: helperScript() });
  await engine.refresh({ mode: "wait" });
  const listed = (await engine.search({ query: "", limit: 0 })).sessions;
  expect(new Map(listed.map(({ id, title }) => [id, title]))).toEqual(
    new Map(sessions.map(({ id }, at) => [id, `Fix ledger${at}x`])),
  );
  await engine.close();
});

test("the thread gives the index that reading a little at a time does", async () => {
  const { home } = homeWith();
  for (const start of [claudeSession, codexSession]) {
    const session = start(home).prompt("Fix the ledger").thinking("Perhaps the rounding").edit("ledger.js");
    session.bash("npm test", "ledger ".repeat(200_000), { failed: true });
    session.subagent("Explore", "Find the ledger", (subagent) => subagent.read("ledger.js", "sum").answer("Found."));
    session.answer("Fixed.").prompt("Undo the ledger").answer("Undone.").rewind().prompt("Keep it").compact();
    session.fork().prompt("Try the ledger in cents").tool("ExitPlanMode", { plan: "# Count cents" });
  }
  const contents = async (script, rebuild = false) => {
    const engine = openEngine({ env: home.env, helperScript: script });
    try {
      await engine.refresh({ mode: "wait", rebuild });
      return await contentsOf(engine, ["ledger", "rounding", "cents"]);
    } finally {
      await engine.close();
    }
  };
  // No thread can start without its script. Neither part is large enough to need one, but both together are.
  const missing = path.join(home.home, "missing.cjs");
  await contents(missing);
  claudeSession(home)
    .prompt("Wait")
    .raw(`${" ".repeat(15_000_000)}\n`);
  const inParts = await contents(missing);
  expect(inParts.sessions).toHaveLength(5);
  await expect(contents(missing, true)).rejects.toMatchObject({ message: expect.stringContaining("missing.cjs") });
  expect(await contents(helperScript(), true)).toEqual(inParts);
});

test("copies are not made while a release with an older index is making them", async () => {
  const home = scratchHome();
  const { id } = claudeSession(home).prompt("Fix the ledger");
  // Every release locks the copies with this file, whatever the version of its index.
  const lock = home.write(".leftoff/index-v1.keep-lock", "");
  fs.utimesSync(lock, new Date(hoursAgo(200)), new Date(hoursAgo(200)));
  const release = await tryLock(lock);
  const engine = openEngine({ env: home.env, helperScript: helperScript() });
  const kept = path.join(home.home, ".leftoff/kept");
  const refreshed = engine.refresh({ mode: "wait" });
  while ((await engine.status()).sessions === 0) await sleep(20);
  await sleep(500);
  await engine.mark({ session: { agent: "claude", id }, change: { pinned: true } });
  expect(fs.existsSync(kept)).toBe(false);
  release();
  await refreshed;
  expect(fs.existsSync(kept)).toBe(true);
  await engine.close();
});

test("a command answers from what is there while another process is indexing", async () => {
  const { home, sessions } = homeWith("Fix the ledger");
  leftoff(home, ["index"]);
  sessions[0].answer("Newer words");
  const lock = indexPath(environmentOf(home.env), "lock");
  expect(fs.existsSync(lock)).toBe(true);
  const release = await tryLock(lock);
  expect(leftoff(home, ["list", "--json"]).json()).toMatchObject({ indexing: true, sessions: [{ messageCount: 1 }] });
  release();
  const { indexing, sessions: listed } = leftoff(home, ["list", "--json"]).json();
  expect([indexing, listed[0].messageCount]).toEqual([undefined, 2]);
});

test("a helper that outlives its command does not make the data folder again", () => {
  const { home } = homeWith("Fix the ledger");
  const { dataFolder } = environmentOf(home.env);
  const runHelper = () => spawnSync(process.execPath, [helperScript(), "index"], { env: home.env }).status;
  expect(runHelper()).toBe(0);
  fs.rmSync(dataFolder, { recursive: true });
  expect([runHelper(), fs.existsSync(dataFolder)]).toEqual([1, false]);
});

test("a command on a small history has made its copies by the time it ends", () => {
  const home = scratchHome();
  claudeSession(home, { at: hoursAgo(20 * 24) }).prompt("Fix the ledger");
  expect(leftoff(home, ["search", "ledger"]).status).toBe(0);
  expect(fs.existsSync(path.join(home.home, ".leftoff/kept/v1/catalog.json"))).toBe(true);
});
