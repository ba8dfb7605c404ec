import { spawnSync } from "node:child_process";
import { claudeSession } from "../support/claude";
import { commandPath, installCommand, leftoff } from "../support/cli";
import { scratchHome } from "../support/scratch";
import { leftoffInTerminal } from "../support/terminal";
import { minutesAgo } from "../support/transcript";
import { CONTROL, hostileSession, smallHistory } from "./history";

const ids = (result) => result.json().sessions.map((session) => session.id);

describe("on a small history", () => {
  let history;
  beforeAll(() => void (history = smallHistory()));
  const search = (...args) => leftoff(history, ["search", ...args, "--json"]);

  test("the command also runs as leftoff.mjs, which links and MCP settings may name", () => {
    const args = [commandPath().replace(/cjs$/, "mjs"), "search", "econnreset", "--json"];
    const { stdout } = spawnSync(process.execPath, args, { env: history.env, cwd: history.home, encoding: "utf8" });
    expect(JSON.parse(stdout).sessions).toMatchObject([{ id: history.retry.id }]);
  });

  test("search prints the fields of the contract", () => {
    const result = search("econnreset");
    expect(result).toMatchObject({ status: 0, stderr: "" });
    expect(result.json()).not.toHaveProperty("indexing");
    expect(result.json()).toMatchObject({
      total: 1,
      sessions: [
        {
          ...{
            id: history.retry.id,
            agent: "claude",
            title: "Checkout retries",
            cwd: history.shop.path,
            project: "shop",
          },
          ...{ branch: "main", messageCount: 2, pinned: false, archived: false, tags: [], live: null, hitCount: 1 },
          hit: { role: "user", kind: "text", snippet: expect.stringContaining("ECONNRESET") },
        },
      ],
    });
  });

  test("a readable row has an id that other commands accept, and the matching line", () => {
    const { stdout } = leftoff(history, ["search", "econnreset"]);
    expect(stdout).toMatch(/Checkout retries +shop +Claude Code +\dh ago +2 msgs\n/);
    const [, id] = /^ +(\w{8}) +main +You: .*ECONNRESET/m.exec(stdout)!;
    expect(leftoff(history, ["show", id, "--json"]).json().id).toBe(history.retry.id);
  });

  test("no match exits 1, and --json still prints its object", () => {
    expect(search("zzzqqq").status).toBe(1);
    expect(search("zzzqqq").json()).toMatchObject({ total: 0, sessions: [] });
    expect(leftoff(history, ["search", "zzzqqq"])).toMatchObject({
      status: 1,
      stdout: "",
      stderr: "No session matches.\n",
    });
  });

  test("a near match is listed with what it lacks, unless every word is asked for, as --json does", () => {
    const search = (...flags) => leftoff(history, ["search", "ECONNRESET chocolatey zzyzx", ...flags]);
    const lacking = expect.stringContaining("without: chocolatey, zzyzx");
    expect(search()).toMatchObject({ status: 0, stdout: lacking, stderr: expect.stringContaining("1 near match") });
    expect(search("--match", "all")).toMatchObject({ status: 1, stderr: expect.stringContaining("see near matches") });
    expect(search("--json")).toMatchObject({ status: 1, stdout: expect.stringContaining('"total": 0') });
    expect(JSON.parse(search("--json", "--match", "best").stdout).sessions).toMatchObject([
      { missing: ["chocolatey", "zzyzx"] },
    ]);
  });

  test("a row that has no hit says what matched", () => {
    const { stdout } = leftoff(history, ["search", history.retry.id]);
    expect(stdout).toContain(`main  Session id: ${history.retry.id}\n`);
  });

  test("in a pipe a row's facts are not padded", () => {
    expect(leftoff(history, ["list"]).stdout).toMatch(/Cache the catalogue {2}shop {2}Codex {2}\dh ago {2}2 msgs\n/);
  });

  test("a session's hits lead on to a fork", () => {
    const own = smallHistory();
    const { stdout, stderr } = leftoff(own, ["search", "backoff", "--session", own.retry.id]);
    const command = /leftoff (fork .*)/.exec(stderr)![1].replace("MESSAGE_ID", /[\da-f-]{36}/.exec(stdout)![0]);
    expect(leftoff(own, [...command.split(" "), "--print"]).status).toBe(0);
  });

  test("words with leading dashes are part of the query", () => {
    expect(ids(search("rm", "-rf"))).toEqual([history.retry.id]);
    expect(ids(search("-project:shop", "backoff"))).toEqual([history.feed.id]);
    expect(ids(leftoff(history, ["-project:shop", "backoff", "--json"]))).toEqual([history.feed.id]);
    expect(ids(leftoff(history, ["search", "--json", "-rf", "--", "--force"]))).toEqual([history.retry.id]);
  });

  test.each([
    [["search", "backoff", "--jsno"], /unknown option '--jsno'[^]*--json[^]*put -- before/],
    [["search", "backoff", "--limit", "-1"], /whole number/],
    [["list", "--sort", "size"], /relevance, time/],
    [["search", "--regex", "a("], /leftoff: .*(pattern|regular expression)/i],
    [["search", "is:purple"], /pinned/],
    [["search"], /missing required argument/],
    [["show", "nope"], /nope/],
  ])("%j is refused with a message and exit 2", (args, message) => {
    expect(leftoff(history, args)).toMatchObject({ status: 2, stdout: "", stderr: expect.stringMatching(message) });
  });

  test("the switches reach the engine", () => {
    expect(search("--case", "Econnreset").status).toBe(1);
    expect(search("--word", "--exact", "econn").status).toBe(1);
    expect(search("--exact", "load under").status).toBe(1);
    expect(ids(search("--regex", "E[A-Z]+RESET", "--complete"))).toEqual([history.retry.id]);
  });

  test("list covers every project, and --here narrows it", () => {
    const cwd = history.blog.path;
    expect(leftoff(history, ["list", "--json"], { cwd }).json().total).toBe(3);
    expect(ids(leftoff(history, ["list", "--here", "--json"], { cwd }))).toEqual([history.feed.id]);
  });

  test("pages follow the sort, and the total counts past them", () => {
    const page = leftoff(history, ["list", "--sort", "title", "--limit", "1", "--offset", "1", "--json"]);
    expect(page.json()).toMatchObject({ total: 3, sessions: [{ title: "Cache the catalogue" }] });
    expect(leftoff(history, ["list", "--limit", "2"]).stderr).toContain("Top 2 of 3. Add --offset 2 for more.");
  });

  test("in a pipe, the picker is a plain list", () => {
    const { stdout, status } = leftoff(history, []);
    expect(status).toBe(0);
    expect(stdout).toMatch(/Add an Atom feed[^]*Checkout retries[^]*Cache the catalogue/);
    expect(stdout).not.toMatch(CONTROL);
  });

  test("a terminal gets colour unless NO_COLOR is set, and lines that fit", async () => {
    const coloured = leftoffInTerminal(history, ["search", "backoff"], { cols: 44 });
    const plain = leftoffInTerminal(history, ["search", "backoff"], { cols: 44, env: { NO_COLOR: "1" } });
    await Promise.all([coloured.exited, plain.exited]);
    expect(coloured.raw()).toContain("\x1b[103mbackoff");
    expect(plain.raw()).not.toContain("\x1b");
    expect(plain.raw().replaceAll("\r", "").trimEnd()).toBe(plain.text());
  });
});

test("--session pages through one session's hits, newest first", () => {
  const scratch = scratchHome();
  const session = claudeSession(scratch);
  for (let turn = 1; turn <= 25; turn++) session.prompt(`needle number ${turn}`);
  const page = (...args) => leftoff(scratch, ["search", "needle", "--session", session.id, "--limit", "20", ...args]);
  expect(page("--json").json()).toMatchObject({ total: 25, hits: { length: 20, 0: { snippet: "needle number 25" } } });
  expect(page("--offset", "24").stdout).toMatch(/You: needle number 1\n$/);
});

test("with no history, it says where it looked", () => {
  const scratch = scratchHome();
  const { status, stderr } = leftoff(scratch, ["list"]);
  expect(status).toBe(1);
  expect(stderr).toContain(`${scratch.home}/.claude`);
  expect(stderr).toContain("CLAUDE_CONFIG_DIR");
});

test("a broken config.json is one clear message", () => {
  const scratch = scratchHome();
  scratch.write(".leftoff/config.json", "{ nope");
  expect(leftoff(scratch, ["list"])).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/^leftoff: .*config\.json.*\n$/),
  });
});

test("the first index shows a progress bar in a terminal, and erases it", async () => {
  const scratch = scratchHome();
  for (let index = 0; index < 30; index++) claudeSession(scratch, { at: minutesAgo(index) }).prompt(`Task ${index}`);
  const terminal = leftoffInTerminal(scratch, ["index"]);
  expect(await terminal.exited).toBe(0);
  expect(terminal.raw()).toMatch(/\d+% +Indexing \d+ of 30 sessions/);
  expect(terminal.text()).toBe("30 sessions indexed.");
});

test("a closed pipe ends the command in silence", () => {
  const scratch = scratchHome();
  const session = claudeSession(scratch);
  for (let turn = 0; turn < 100; turn++) session.prompt("a long line\n".repeat(1000));
  installCommand(scratch);
  for (const command of ["show", "export"]) {
    const script = `set -o pipefail; leftoff ${command} ${session.id} | head -n 1`;
    expect(spawnSync("bash", ["-c", script], { env: scratch.env, encoding: "utf8" })).toMatchObject({
      status: 0,
      stderr: "",
    });
  }
});

test("no escape sequence in a transcript reaches the output of any command", () => {
  const history = smallHistory();
  const { id } = hostileSession(history);
  const commands = [
    ...[["list"], ["list", "--json"], ["search", "hostile"], ["search", "hostile", "--session", id]],
    ...[
      ["show", id, "--tools"],
      ["show", id, "--json"],
      ["handover", id],
      ["export", id, "--tools"],
    ],
    ...[["export", id, "--json", "--tools"], ["work", "--all"], ["stats"], ["pin", id], ["resume", id]],
    ["__complete", "--", "show", ""],
  ];
  for (const args of commands) {
    const { stdout, stderr } = leftoff(history, args);
    expect([args, stdout + stderr]).toEqual([args, expect.stringMatching(/hostile|evil/)]);
    expect([args, (stdout + stderr).replaceAll("\t", "")]).toEqual([args, expect.not.stringMatching(CONTROL)]);
  }
});

test("every command has help with an example", () => {
  const scratch = scratchHome();
  const names = leftoff(scratch, ["__complete", "--", ""]).stdout.match(/^[\w-]+/gm)!;
  expect(names.length).toBeGreaterThan(25);
  for (const name of names.filter((each) => each !== "help")) {
    const help = expect.stringMatching(new RegExp(`^Usage: leftoff ${name}[^]*(Examples|Set-up):`));
    expect(leftoff(scratch, [name, "--help"])).toMatchObject({ status: 0, stdout: help });
  }
});
