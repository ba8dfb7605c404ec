import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { claudeSession } from "../support/claude";
import { installCommand, leftoff } from "../support/cli";
import { leftoffInTerminal } from "../support/terminal";
import { smallHistory } from "./history";

function sessionInRemovedWorktree(history) {
  const worktree = history.shop.worktree("fix/tax");
  const session = claudeSession(history, { cwd: worktree.path, branch: "fix/tax" })
    .prompt("Fix the tax")
    .answer("Done.");
  leftoff(history, ["index"]);
  history.shop.git("worktree", "remove", worktree.path);
  return session;
}

test("--print --json gives the launch and starts nothing", () => {
  const history = smallHistory();
  const launch = leftoff(history, ["resume", history.retry.id.slice(0, 8), "--print", "--json"]).json();
  expect(launch).toEqual({ command: "claude", args: ["--resume", history.retry.id], cwd: history.shop.path, env: {} });
});

test("the printed command works in a shell, whatever the folder is called", () => {
  const history = smallHistory();
  const cwd = `${history.home}/it's $(touch owned) "é"`;
  fs.mkdirSync(cwd);
  const { id } = claudeSession(history, { cwd }).prompt("Hello").answer("Hi");
  const line = leftoff(history, ["resume", id, "--print"]).stdout;
  expect(spawnSync("bash", ["-c", line], { env: history.env, encoding: "utf8" }).stdout).toBe(
    `claude ran in ${cwd} with --resume ${id}\n`,
  );
});

test("the agent gets stdin, and its exit code is passed on", () => {
  const history = smallHistory();
  history.stub("codex", '[ "$1" = --version ] && exit; cat; exit 7');
  expect(leftoff(history, ["resume", history.cache.id], { input: "typed" })).toMatchObject({
    status: 7,
    stdout: "typed",
  });
});

test("--last resumes this project's latest session", () => {
  const history = smallHistory();
  expect(leftoff(history, ["resume", "--last"], { cwd: history.shop.path }).stdout).toContain(history.retry.id);
  expect(leftoff(history, ["resume"])).toMatchObject({ status: 2, stderr: expect.stringContaining("--last") });
});

test("outside a terminal, an obstacle names a working command for each way through", () => {
  const history = smallHistory();
  const session = sessionInRemovedWorktree(history);
  const { status, stdout, stderr } = leftoff(history, ["resume", session.id]);
  expect([status, stdout]).toEqual([2, ""]);
  expect(stderr).toContain(`--in ${history.shop.path}`);
  installCommand(history);
  const [line] = /leftoff resume .*--recreate-worktree/.exec(stderr)!;
  expect(spawnSync("bash", ["-c", line], { env: history.env, encoding: "utf8" }).stdout).toContain(
    `claude ran in ${session.cwd}`,
  );
});

test("in a terminal, an obstacle is a question, and Enter alone cancels", async () => {
  const history = smallHistory();
  const session = sessionInRemovedWorktree(history);
  const cancelled = leftoffInTerminal(history, ["resume", session.id]);
  await cancelled.shows("Enter to cancel");
  cancelled.type("\r");
  expect(await cancelled.exited).toBe(2);
  expect(fs.existsSync(session.cwd)).toBe(false);

  const terminal = leftoffInTerminal(history, ["resume", session.id], { cols: 300 });
  const [, number] = /(\d)\. Recreate/.exec(await terminal.shows("Enter to cancel"))!;
  terminal.type(`${number}\r`);
  expect(await terminal.exited).toBe(0);
  expect(terminal.text()).toContain(`claude ran in ${session.cwd}`);
});

test("a running session is not opened twice unless asked", () => {
  const history = smallHistory();
  const { id } = history.retry.live("busy");
  expect(leftoff(history, ["resume", id])).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/leftoff fork[^]*--even-if-running/),
  });
  expect(leftoff(history, ["resume", id, "--even-if-running"]).stdout).toContain("claude ran");
});

test("fork prepares a copy and leaves the original alone", () => {
  const history = smallHistory();
  const { id, file, lastId } = history.retry;
  history.retry.prompt("One more thing").answer("Sure.");
  const before = fs.readFileSync(file);
  const whole = leftoff(history, ["fork", id, "--print", "--json"]).json();
  const part = leftoff(history, ["fork", id, "--from", lastId, "--print", "--json"]).json();
  expect(whole.args).toContain("--fork-session");
  expect(part.args).not.toEqual(whole.args);
  expect(fs.readFileSync(file)).toEqual(before);
});

test("continue starts the other agent in the same folder, or lists the agents", () => {
  const history = smallHistory();
  const { id } = history.retry;
  expect(leftoff(history, ["continue", id, "--in-agent", "codex"]).stdout).toContain(
    `codex ran in ${history.shop.path}`,
  );
  expect(leftoff(history, ["continue", id])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("--in-agent codex"),
  });
});
