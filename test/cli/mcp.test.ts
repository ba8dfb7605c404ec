import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import fs from "node:fs";
import path from "node:path";
import { claudeSession } from "../support/claude";
import { commandPath, leftoff } from "../support/cli";
import { scratchFolder } from "../support/scratch";
import { daysAgo } from "../support/transcript";
import { SECRET, smallHistory } from "./history";

const ENTRY = /^\d{4}-\d\d-\d\dT[\d:]+Z\|[UAT]\|[^|]+\|\d+\|/;
const LONG_ANSWER = Array.from({ length: 3000 }, (_, index) => `step ${index}`).join(", ");

let history, client, busy;
beforeAll(async () => {
  history = smallHistory();
  history.shop.write({ "retry.js": "const tries = 5; // with backoff\n" });
  history.retry
    .subagent("Explore", "Find the socket settings", (subagent) =>
      subagent.bash("grep -r maxSockets", "agent.js:4").answer("They are in agent.js."),
    )
    .prompt(`Deploy with ${SECRET} please`)
    .answer("Deployed.");
  for (let index = 0; index < 40; index++) {
    busy = claudeSession(history, { cwd: history.shop.path, at: daysAgo(20 + index) });
    for (let turn = 0; turn < 15; turn++) busy.prompt(`widget ${index}.${turn} ${"and more words ".repeat(40)}`);
  }
  busy.answer(LONG_ANSWER);
  client = new Client({ name: "test", version: "1" });
  const server = { command: process.execPath, args: [commandPath(), "mcp"], env: history.env, cwd: history.shop.path };
  leftoff(history, ["index"]);
  await client.connect(new StdioClientTransport(server));
});
afterAll(() => client?.close());

async function text(name, input = {}) {
  const { content, isError } = await client.callTool({ name, arguments: input });
  if (isError) throw new Error(content[0].text);
  return content[0].text;
}
const call = async (name, input = {}) => JSON.parse(await text(name, input));
const turnOf = (entry) => entry.split("|")[2];
const displayOf = (entry) => entry.replace(ENTRY, "");

test("offers its tools, all read-only", async () => {
  const { tools } = await client.listTools();
  expect(tools.map((tool) => tool.name).sort()).toEqual([
    ...[
      "blame",
      "browse_session",
      "get_agent_detail",
      "get_handover",
      "get_open_work",
      "get_outline",
      "get_thread",
      "grep_session",
    ],
    ...[
      "list_agent_sessions",
      "list_project_sessions",
      "list_session_agents",
      "read_turn",
      "search_project",
      "search_sessions",
    ],
  ]);
  expect(tools.filter((tool) => !tool.annotations.readOnlyHint)).toEqual([]);
});

test("an outline gives each exchange's outcome, masked, and pages within its budget", async () => {
  const { exchanges } = await call("get_outline", { session: history.retry.id });
  expect(exchanges).toMatchObject([
    { prompt: "Payments fail with ECONNRESET under load", files: ["retry.js"] },
    { prompt: expect.stringMatching(/^Deploy with/), answer: "Deployed." },
  ]);
  expect(exchanges[1].prompt).not.toContain(SECRET);
  expect(displayOf((await call("read_turn", { turn: exchanges[1].answer_turn_id })).turn)).toBe("Deployed.");
  const page = await call("get_outline", { session: busy.id, max_tokens: 500 });
  expect(page).toMatchObject({ total: 15, more: expect.stringContaining(`offset=${page.exchanges.length}`) });
});

test("a thread gives the sessions before and after", async () => {
  const sequel = claudeSession(history, { cwd: history.blog.path }).prompt(`Carry on from ${history.feed.id}`);
  leftoff(history, ["index"]);
  expect(await call("get_thread", { session: history.feed.id })).toMatchObject({
    sessions: [{ session: sequel.id, when: "later", tie: "continues this" }],
  });
  fs.rmSync(sequel.file);
  leftoff(history, ["index"]);
});

test("each step gives the ids for the next, from patterns to one turn", async () => {
  const { patterns } = await call("search_project", { patterns: ["pool exh\\w+", "nowhere-at-all", "econnreset"] });
  expect(patterns.map((each) => each.pattern)).toEqual(["pool exh\\w+", "econnreset"]);
  const [{ session, hits }] = patterns[0].sessions;
  expect(hits).toEqual([expect.stringMatching(/Z\|T\|[^|]+\|31\|\[Bash output\] pool exhausted after 30 sockets$/)]);

  const { matches } = await call("grep_session", { session, pattern: "exhausted" });
  expect(matches).toEqual([
    { before: [expect.stringContaining("rm -rf")], match: hits[0], after: [expect.stringMatching(ENTRY)] },
  ]);
  expect((await call("read_turn", { turn: turnOf(matches[0].match) })).turn).toBe(hits[0]);
});

test("the project is the working folder's, unless another or all are named", async () => {
  const found = async (project?) =>
    (await call("search_sessions", { query: "backoff", project })).sessions.map((each) => each.project).sort();
  expect(await found()).toEqual(["shop"]);
  expect(await found("blog")).toEqual(["blog"]);
  expect(await found("../blog")).toEqual(["blog"]);
  expect(await found("all")).toEqual(["blog", "shop"]);
  expect((await call("search_sessions", { query: "crawlers" })).more).toContain('project="all"');
});

test("hide applies to both search and display", async () => {
  const session = history.retry.id;
  expect(
    (await call("search_project", { patterns: ["exhausted", "probably"], hide: "outputs" })).patterns,
  ).toMatchObject([{ pattern: "probably" }]);
  const { matches } = await call("grep_session", { session, pattern: "exponential", hide: "thinking, inputs,outputs" });
  expect(matches[0].before).toEqual([expect.stringMatching(/\|U\|.*ECONNRESET/)]);
});

test("browse_session reads the start, the end, or around a turn", async () => {
  const browse = async (input) =>
    (await call("browse_session", { session: busy.id, turns: 3, truncate: 13, ...input })).entries;
  const start = await browse({});
  expect(start.map(displayOf)).toEqual(["widget 39.0…", "widget 39.1…", "widget 39.2…"]);
  expect((await browse({ position: "tail" }))[2]).toContain(`|${LONG_ANSWER.length}|step 0`);
  expect((await browse({ turn: turnOf(start[2]) })).map(displayOf)).toEqual([
    "widget 39.1…",
    "widget 39.2…",
    "widget 39.3…",
  ]);
});

test("read_turn gives a long turn in pieces that join up", async () => {
  let whole = "";
  for (let offset = 0; !Number.isNaN(offset);) {
    const { turn, more } = await call("read_turn", { session: busy.id, turn: busy.lastId, offset });
    whole += displayOf(turn);
    offset = Number(/offset=(\d+)/.exec(more)?.[1]);
  }
  expect(whole).toBe(LONG_ANSWER);
  expect(displayOf((await call("read_turn", { turn: busy.lastId, limit: 6 })).turn)).toBe("step 0");
});

test("a list does not claim matches in the projects that it leaves out", async () => {
  expect((await call("list_agent_sessions", { project: "all" })).total).toBe(1);
  expect((await call("list_agent_sessions")).more).toBe('Other projects are left out: pass project="all".');
});

test("subagents are listed, and read with their timeline", async () => {
  const { sessions } = await call("list_agent_sessions");
  expect(sessions).toMatchObject([{ session: history.retry.id, subagents: 1, messages: 4 }]);
  const { agents } = await call("list_session_agents", { session: sessions[0].session });
  expect(agents).toMatchObject([
    { type: "Explore", status: "completed", tool_calls: 1, duration: "3s", tokens: expect.any(Number) },
  ]);
  const detail = (input) => call("get_agent_detail", { agent_ids: [agents[0].agent_id], ...input });
  expect((await detail({})).agents).toMatchObject([
    { prompt: "Find the socket settings", result: "They are in agent.js.", trace: [] },
  ]);
  expect((await detail({ trace: true })).agents[0].trace).toEqual([expect.stringContaining("grep -r maxSockets")]);
});

test("the hand-over note, open work and blame are served", async () => {
  expect((await call("get_handover", { session: history.retry.id })).note).toContain("Checkout retries");
  expect((await call("get_open_work")).items).toMatchObject([
    { band: "to-finish", session: history.retry.id, changed_files: 1 },
  ]);
  expect((await call("blame", { file: "retry.js", line: 1 })).sessions).toMatchObject([
    { evidence: "wrote-line", hits: [expect.stringMatching(ENTRY)] },
  ]);
});

test("a result keeps its shape, stays small and says how to get more", async () => {
  const cases = [
    ["search_sessions", { query: "widget", limit: 40 }, { query: "zzzqqq" }],
    ["search_project", { patterns: ["widget", "words", "more", "and", "w.d"] }, { patterns: ["zzzqqq"] }],
    ["grep_session", { session: busy.id, pattern: "widget", context: 3 }, { session: busy.id, pattern: "zzzqqq" }],
    ["list_project_sessions", { limit: 100 }, { min_messages: 1000 }],
    ["browse_session", { session: busy.id, turns: 100, truncate: 0 }, { session: busy.id, offset: 1000 }],
  ];
  for (const [name, many, none] of cases) {
    const result = await text(name, many);
    expect(result.length).toBeLessThanOrEqual(7000);
    expect(JSON.parse(result).more).toMatch(/offset=\d+/);
    expect(Object.keys(await call(name, none))).toEqual(Object.keys(JSON.parse(result)));
  }
});

test("no part of a secret is shown, even where an entry is cut inside it", async () => {
  const session = history.retry.id;
  const results = await Promise.all([
    text("grep_session", { session, pattern: SECRET.slice(-6), truncate: 30, context: 0 }),
    text("search_project", { patterns: ["please"], truncate: 40 }),
    text("search_sessions", { query: "deploy please", match: "all" }),
    text("browse_session", { session, position: "tail" }),
    text("get_handover", { session }),
  ]);
  for (const result of results) {
    expect(result).toContain("masked");
    expect(result).not.toMatch(new RegExp(`${SECRET.slice(13, 19)}|${SECRET.slice(-6)}`));
  }
});

test.each([
  ["grep_session", { session: "nope", pattern: "x" }, /nope[^]*list_project_sessions/],
  ["search_project", { patterns: ["fine", "a(b"] }, /a\(b[^]*regular expressions/],
  ["search_project", { patterns: ["x"], hide: "prompts" }, /thinking, inputs or outputs/],
  ["list_project_sessions", { project: "nope" }, /one of: all, blog, shop/],
  ["read_turn", { turn: "nope" }, /Pass session/],
  ["get_agent_detail", { agent_ids: ["nope"] }, /list_session_agents/],
])("%s with %j is a tool error that says how to fix it", async (name, input, message) => {
  await expect(text(name, input)).rejects.toThrow(message);
});

test("search_sessions says what matched in a session that has no hit", async () => {
  expect((await call("search_sessions", { query: history.retry.id })).sessions).toMatchObject([
    { found_by: `Session id: ${history.retry.id}`, hits: [] },
  ]);
});

test("sees what was written after it started", async () => {
  history.cache.prompt("Now purge it with a zeppelin").answer("Purged.");
  expect((await call("search_sessions", { query: "zeppelin" })).sessions).toMatchObject([
    { session: history.cache.id },
  ]);
});

test("answers what it was asked, and ends, when its input closes", () => {
  const request = {
    jsonrpc: "2.0",
    id: 1,
    method: "tools/call",
    params: { name: "search_sessions", arguments: { query: "atom", project: "all" } },
  };
  const { status, stdout } = leftoff(history, ["mcp"], { input: `${JSON.stringify(request)}\n` });
  expect(status).toBe(0);
  expect(stdout).toContain(history.feed.id);
});

test("goes on working when an update replaces the command's chunks", async () => {
  const installed = scratchFolder();
  fs.cpSync(path.join(commandPath(), "../.."), installed, { recursive: true });
  const dist = path.join(installed, "dist");
  const running = new Client({ name: "test", version: "1" });
  const args = [path.join(dist, "leftoff.cjs"), "mcp"];
  await running.connect(new StdioClientTransport({ command: process.execPath, args, env: history.env }));
  const chunks = fs.readdirSync(dist).filter((name) => name.startsWith("chunk-"));
  expect(chunks.length).toBeGreaterThan(0);
  for (const name of chunks) fs.rmSync(path.join(dist, name));

  const { content } = await running
    .callTool({ name: "get_handover", arguments: { session: history.retry.id } })
    .finally(() => running.close());
  expect(content[0].text).toContain("Deployed.");
});
