import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { claudeSession } from "../support/claude";
import { commandPath, leftoff } from "../support/cli";
import { smallHistory } from "./history";

const built = (name = "") => path.join(commandPath(), "..", name);

/** The files of the build that a script has loaded when it ends, after running `then`. */
function loadedBy({ home, env }, script, args, then = "") {
  const [hook, report] = [path.join(home, "hook.cjs"), path.join(home, "loaded.json")];
  const write = `require("fs").writeFileSync(${JSON.stringify(report)}, JSON.stringify(Object.keys(require.cache)))`;
  fs.writeFileSync(hook, `process.on("exit", () => { ${then}; ${write} })`);
  execFileSync(process.execPath, ["--require", hook, built(script), ...args], { env, cwd: home, stdio: "pipe" });
  const files = JSON.parse(fs.readFileSync(report, "utf8"));
  return files.filter((file) => path.basename(path.dirname(file)) === "dist" && !file.includes("node_modules"));
}

test("a search and the indexer load none of the large packages", () => {
  const history = smallHistory();
  const withoutChunks = (files) => files.map((file) => path.basename(file)).filter((name) => !/^chunk-/.test(name));
  expect(withoutChunks(loadedBy(history, "helper.cjs", ["index"]))).toEqual(["helper.cjs", "helper-process.cjs"]);
  expect(withoutChunks(loadedBy(history, "leftoff.cjs", ["search", "backoff"]))).toEqual(["leftoff.cjs"]);
});

test("every chunk loads", () => {
  const chunks = fs.readdirSync(built()).filter((name) => name.startsWith("chunk-"));
  const loadAll = `${JSON.stringify(chunks.map((name) => built(name)))}.forEach((file) => require(file))`;
  const loaded = loadedBy(smallHistory(), "leftoff.cjs", ["--version"], loadAll).map((file) => path.basename(file));
  expect(loaded).toEqual(expect.arrayContaining([chunks[0], ...chunks]));
});

test("a large history is read by the thread's own bundle", () => {
  const history = smallHistory();
  const session = claudeSession(history, { cwd: history.shop.path }).prompt("Feed the quokka");
  session.raw(`${" ".repeat(1000)}\n`.repeat(17 * 1024)).answer("The wombat ate first.");
  expect(leftoff(history, ["search", "quokka wombat", "--json"]).json().sessions).toMatchObject([{ id: session.id }]);
});
