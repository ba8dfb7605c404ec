import { connectEngine, watchIndex } from "@leftoff/shared";
import fs from "node:fs";
import { FolderWatcher } from "../../../shared/src/engine/folder-watcher";
import { claudeSession } from "../../support/claude";
import { codexSession } from "../../support/codex";
import { helperScript } from "../../support/engine";
import { scratchHome } from "../../support/scratch";

/** The clock stands still unless a test moves it, so the periodic check cannot stand in for a watch. */
function watching(home, longLived) {
  const engine = connectEngine({ env: home.env, helperScript: helperScript() });
  let nowMs = Date.now();
  jest.spyOn(Date, "now").mockImplementation(() => nowMs);
  const modes = [];
  const news = [];
  let wake = () => {};
  const spied = {
    agents: engine.agents,
    search: engine.search,
    observe: () => engine.observe().finally(() => wake()),
    refresh: (request) => (modes.push(request.mode), engine.refresh(request)),
  };
  const hear = (item) => (news.push(item), wake());
  const stop = watchIndex(spied, { onChange: hear, onError: (error) => hear({ error: error.message }), longLived });
  const polled = () => new Promise<void>((resolve) => (wake = resolve));
  const until = async (holds) => {
    while (!(await holds(news.at(-1) ?? {}))) await polled();
  };
  const close = () => (stop(), engine.close());
  return { engine, modes, news, polled, until, close, pass: (ms) => (nowMs += ms) };
}

afterEach(() => jest.restoreAllMocks());

test("a window starts one indexer, and then refreshes in its engine, only after a change or a minute", async () => {
  const home = scratchHome();
  home.config({ keep: "off" });
  const session = claudeSession(home).prompt("Fix the ledger");
  const { engine, modes, polled, until, close, pass } = watching(home, true);
  await until(({ sessions, indexing }) => sessions === 1 && !indexing);
  pass(25_000);
  await polled();
  await polled();
  expect(modes).toEqual(["background"]);

  session.answer("It was the rounding.");
  await until(async () => (await engine.search({ query: "rounding" })).total === 1);
  expect(new Set(modes.splice(0).slice(1))).toEqual(new Set(["if-free"]));
  pass(60_000);
  await until(() => modes.length > 0);
  expect(modes).toEqual(["if-free"]);
  await close();
});

test("a view follows an agent's first session, and says once that config.json is broken until it is repaired", async () => {
  const home = scratchHome();
  home.write(".leftoff/config.json", "{ broken");
  const { news, until, close } = watching(home, false);
  await until(({ error }) => error);
  home.config({ keep: "off" });
  await until(({ sessions, indexing }) => sessions === 0 && !indexing);
  codexSession(home).prompt("Hello there");
  await until(({ sessions }) => sessions === 1);
  await close();
  expect(news.filter(({ error }) => error)).toEqual([{ error: expect.stringContaining("config.json") }]);
});

test("folders that appear are watched too, and a database reader's files are no change", async () => {
  const home = scratchHome();
  const folder = `${home.home}/.codex`;
  home.write(".codex/sessions/old", "");
  const watch = jest.spyOn(fs, "watch");
  let onChange;
  const watcher = new FolderWatcher(() => onChange());
  const changed = () => new Promise((resolve) => (onChange = resolve));
  watcher.watch([folder], []);
  fs.mkdirSync(`${folder}/sessions/2026/03/04`, { recursive: true });
  await changed();
  expect(watch.mock.calls.map(([target]) => target)).toContain(`${folder}/sessions/2026/03/04`);

  onChange = jest.fn();
  const report = watch.mock.calls.find(([target]) => target === folder)[2];
  home.write(".codex/state.db-wal", "");
  for (const name of ["state.db-shm", "state.db-wal"]) report("change", name);
  expect(onChange).not.toHaveBeenCalled();
  home.write(".codex/state.db-wal", "a page");
  report("change", "state.db-wal");
  expect(onChange).toHaveBeenCalledTimes(1);
  watcher.close();
});
