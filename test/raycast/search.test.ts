import SearchSessions from "../../raycast/src/search-sessions";
import { claudeSession } from "../support/claude";
import { codexSession } from "../support/codex";
import { buildSample } from "../support/sample";
import { daysAgo, minutesAgo } from "../support/transcript";
import { Color } from "./double";
import { closeAll, host, raycastAt, show } from "./support";

async function history() {
  const home = raycastAt();
  const retry = claudeSession(home, { at: minutesAgo(3), branch: "fix/retry", cwd: `${home.home}/code/shop` })
    .title("Checkout retries")
    .prompt("Payments fail twice a day")
    .answer("The webhook needs an exponential Backoff.");
  const docs = codexSession(home, { at: daysAgo(5), cwd: `${home.home}/code/docs` })
    .title("Aardvark guide")
    .prompt("Explain backoff in the guide")
    .answer("Written.");
  await home.elsewhere();
  return { ...home, retry, docs };
}

const expectTitles = (screen, titles) => screen.until(() => expect(screen.titles).toEqual(titles));
const BOTH = ["Checkout retries", "Aardvark guide"];

test("a first run fills in by itself, and later sessions arrive without moving the selection", async () => {
  const home = raycastAt();
  claudeSession(home, { at: minutesAgo(20) })
    .prompt("Older work")
    .answer("Done.");
  claudeSession(home, { at: minutesAgo(10) })
    .prompt("Newer work")
    .answer("Done.");
  const screen = show(SearchSessions);
  const seen = new Set();
  await screen.until(() => seen.add(screen.empty?.title) && screen.titles.length === 2);
  expect([...seen].join()).not.toMatch(/No Sessions Yet|No Matching/);

  await screen.select("Older work");
  claudeSession(home, { at: minutesAgo(1) })
    .prompt("Newest work")
    .answer("Done.");
  await expectTitles(screen, ["Newest work", "Newer work", "Older work"]);
  expect(screen.selected).toBe("Older work");

  screen.type("work");
  await screen.until(() => expect(screen.selected).toBe("Newest work"));
});

test("three letters find a session, and its row shows the snippet, place and time", async () => {
  await history();
  const screen = show(SearchSessions);
  await expectTitles(screen, BOTH);
  screen.type("web");
  await expectTitles(screen, ["Checkout retries"]);
  const [row] = screen.rows;
  expect(row.subtitle).toContain("webhook needs");
  expect(row.icon.tooltip).toBe("Claude Code");
  expect(row.accessories.map(({ text }) => text)).toEqual(["fix/retry", expect.stringMatching(/^\dm$/)]);
  await screen.until(() => screen.heading === "Results | 1 session · shop");
});

test("a long title keeps its room beside the match, and a project shows only when rows differ in it", async () => {
  const home = raycastAt();
  const title = "Stop the nightly reconciliation from charging cards twice";
  const said = `${"We looked at one thing after another. ".repeat(3)}The walrus did it.`;
  claudeSession(home, { cwd: `${home.home}/billing`, branch: "fix/twice" })
    .title(title)
    .prompt("Why?")
    .answer(said);
  claudeSession(home, { cwd: `${home.home}/blog`, at: daysAgo(2) })
    .prompt("Add a feed")
    .answer("Added.");
  await home.elsewhere();
  const screen = show(SearchSessions);
  const texts = () => screen.rows[0].accessories.map(({ text }) => text).slice(0, -1);
  await screen.until(() => expect(texts()).toEqual(["billing", "fix/twice"]));
  screen.type("walrus");
  await screen.until(() => expect(texts()).toEqual(["fix/twice"]));
  expect(screen.selected).toBe(title);
  expect(screen.rows[0].subtitle).toBe("…The walrus did it.");
});

test("what a near match lacks shortens its title, and leaves room for the match", async () => {
  const home = raycastAt();
  claudeSession(home, { branch: "fix/charging-cards-twice" })
    .title("Stop the nightly reconciliation from charging cards twice")
    .prompt("The walrus did it");
  await home.elsewhere();
  const screen = show(SearchSessions, { fallbackText: "walrus refs/heads/main home/app/repo.go 412" });
  await screen.until(() => expect(screen.selected).toMatch(/^Stop the nightly .{10,14}…$/));
  expect(screen.rows[0].accessories[0]).toMatchObject({
    tag: { value: "without: refs/heads/main +2" },
    tooltip: "A near match, without: refs/heads/main, home/app/repo.go, 412",
  });
});

test.each([
  ["an argument", { arguments: { query: "webhook" } }],
  ["fallback text", { fallbackText: "webhook" }],
  ["a deeplink", { launchContext: { query: "Backoff", matchCase: true, resume: { type: "forget" } } }],
])("it opens on %s", async (_, props) => {
  await history();
  await expectTitles(show(SearchSessions, props), ["Checkout retries"]);
});

test("marks and warnings appear only where they matter, each with a tooltip", async () => {
  const home = raycastAt();
  const fills = { 50: undefined, 65: Color.Yellow, 85: Color.Orange, 95: Color.Red };
  for (const percent of Object.keys(fills)) {
    claudeSession(home)
      .usage({ input: percent * 2000 })
      .prompt(`Fill ${percent}`)
      .answer("Ok.");
  }
  const busy = claudeSession(home)
    .prompt("Busy one")
    .subagent("Explore", "Look around", (subagent) => subagent.answer("zebra one").answer("zebra two"))
    .pullRequest(12)
    .live("waiting");
  await home.elsewhere();
  await home.elsewhere((engine) =>
    engine.mark({ session: { agent: "claude", id: busy.id }, change: { pinned: true, addTags: ["bug"] } }),
  );

  const screen = show(SearchSessions);
  await screen.until(() => screen.rows.length === 5);
  expect(screen.rows[0]).toMatchObject({ title: "Busy one", section: "Pinned" });
  for (const [percent, color] of Object.entries(fills)) {
    const { accessories } = screen.rows.find(({ title }) => title === `Fill ${percent}`);
    expect(accessories.find(({ tag }) => tag)?.tag).toEqual(color && { value: `${percent}%`, color });
  }
  screen.type("zebra");
  await screen.until(() =>
    expect(screen.rows[0].accessories.map(({ tooltip }) => tooltip)).toEqual([
      "Waiting for you",
      "Pinned",
      "Tags: bug",
      "Pull request https://github.com/example/app/pull/12",
      "Found in a subagent: Explore",
      "2 hits",
      expect.stringMatching(/code\/app on main$/),
      expect.stringMatching(/^Newest hit /),
    ]),
  );
});

test("the dropdown and the menus narrow, sort and group", async () => {
  await history();
  const screen = show(SearchSessions);
  await screen.choose("Codex (1)");
  await expectTitles(screen, ["Aardvark guide"]);
  await screen.choose("shop (1)");
  await expectTitles(screen, ["Checkout retries"]);
  await screen.choose("All Sessions");
  await screen.run("Group by Project");
  await screen.until(() => expect(screen.rows.map(({ section }) => section)).toEqual(["shop", "docs"]));
  await screen.run("Sort by…", "Title");
  await expectTitles(screen, BOTH.toReversed());

  screen.type("backoff");
  await screen.run("Written by…", "You");
  await expectTitles(screen, ["Aardvark guide"]);
  expect(screen.heading).toContain("Written by You · Sorted by Title");
  await screen.run("Period…", "Last Hour");
  await screen.until(() => screen.empty?.title === "No Matching Sessions");
  await screen.enter();
  await expectTitles(screen, BOTH.toReversed());
  await screen.run("Match…", "Match Case");
  await expectTitles(screen, ["Aardvark guide"]);
});

test("a row that has no hit says what matched", async () => {
  await history();
  const screen = show(SearchSessions, { fallbackText: "fix/retry" });
  await screen.until(() => expect(screen.rows.map(({ subtitle }) => subtitle)).toEqual(["Branch: fix/retry"]));
});

test("near matches say what they lack and are counted apart, until every word is asked for", async () => {
  await history();
  const screen = show(SearchSessions, { fallbackText: "webhook backoff" });
  await expectTitles(screen, BOTH);
  await screen.until(() => expect(screen.heading).toContain("1 session, 1 near match"));
  expect(screen.rows.map(({ accessories }) => accessories[0].tag?.value)).toEqual([undefined, "without: webhook"]);
  await screen.run("Match…", "Every Word");
  await expectTitles(screen, ["Checkout retries"]);
  expect(screen.heading).toContain("Every Word");
  await screen.run("Match…", "Every Word");
  await screen.run("Sort by…", "Oldest First");
  screen.type("backoff");
  await expectTitles(screen, BOTH.toReversed());
  screen.type("webhoock");
  await screen.until(() => expect(screen.heading).toContain("Showing results for “webhook”"));
  screen.type("chocolatey zeppelin");
  await screen.until(() => expect(screen.empty.title).toBe("No Matching Sessions"));
});

test("a search whose result was used comes back with its switches", async () => {
  await history();
  const first = show(SearchSessions, { launchContext: { query: "web.ook", regex: true } });
  await first.run("Copy Session ID");
  await closeAll();

  const screen = show(SearchSessions);
  await screen.run("Show Recent Searches");
  await expectTitles(screen, ["web.ook"]);
  await screen.enter();
  await expectTitles(screen, ["Checkout retries"]);
  expect(screen.heading).toContain("Regular Expression");

  await screen.run("Save Search as Quicklink");
  const link = new URL(host.opened[0].target);
  expect(link.pathname).toBe("/leftoff/leftoff/search-sessions");
  expect(JSON.parse(link.searchParams.get("context"))).toEqual({ query: "web.ook", regex: true });
});

test("a tip inserts its filter", async () => {
  await history();
  const screen = show(SearchSessions, { fallbackText: "backoff" });
  await screen.run("Show Search Tips");
  await screen.select("agent:codex");
  await screen.enter();
  await screen.until(() => screen.props.searchText === "backoff agent:");
});

test("a misspelling is corrected and says so", async () => {
  await history();
  const screen = show(SearchSessions, { fallbackText: "exponentail " });
  await screen.until(() => expect(screen.heading).toContain("Showing results for “exponential”"));
});

test("scrolling loads pages, and past 500 rows a last row moves on", async () => {
  const home = raycastAt();
  for (let number = 1; number <= 510; number++)
    claudeSession(home, { at: minutesAgo(number) }).prompt(`Task ${number}`);
  await home.elsewhere();
  const screen = show(SearchSessions);
  await screen.until(() => expect(screen.heading).toContain("top 50 of 510"));
  await screen.select("Task 40");
  await screen.until(() => (screen.scrollDown(), screen.all("List.Item").length === 501));
  expect(screen.selected).toBe("Task 40");
  await screen.select("10 more");
  await screen.enter();
  await screen.until(() => expect([screen.selected, screen.titles.length]).toEqual(["Task 501", 10]));
});

test("a bad filter or pattern says what is wrong, and typing on recovers", async () => {
  await history();
  const screen = show(SearchSessions, { fallbackText: "is:shiny " });
  await screen.until(() => expect(screen.empty.description).toMatch(/pinned.*archived/));
  await screen.run("Match…", "Regular Expression");
  screen.type("web(");
  await screen.until(() => expect(screen.empty.description).toMatch(/group/i));
  screen.type("web(hook)");
  await expectTitles(screen, ["Checkout retries"]);
});

test("a broken config.json is named, and Try Again works once it is mended", async () => {
  const home = await history();
  const file = home.write(".leftoff/config.json", "{ nope");
  const screen = show(SearchSessions);
  await screen.until(() => expect(screen.empty.description).toContain(file));
  home.config({});
  await screen.run("Try Again");
  await expectTitles(screen, BOTH);
});

test("with no history it says where it looked", async () => {
  const { home } = raycastAt();
  const screen = show(SearchSessions);
  await screen.run("Show Where Leftoff Looked");
  await screen.until(() => expect(screen.markdown).toContain(`${home}/.claude`));
});

test("a search that runs out of time says so, and can go on", async () => {
  const home = raycastAt();
  claudeSession(home).prompt(`${"a".repeat(60)}!`);
  await home.elsewhere();
  const screen = show(SearchSessions, { launchContext: { query: "^(a+)+$", regex: true } });
  await screen.select("Keep searching");
  expect(screen.rows[0].subtitle).toBe("The search ran out of time, so some matches may be missing.");
  expect(screen.actions[0].title).toBe("Keep Searching");
});

test("on the sample history, the list opens on what is live, and every row previews", async () => {
  const home = raycastAt();
  buildSample(home);
  await home.elsewhere();
  const screen = show(SearchSessions);
  await screen.run("Show Details");
  expect(screen.rows[0].section).toBe("Open");
  for (const { title } of screen.rows.filter(({ section }) => section !== "More")) {
    await screen.select(title);
    await screen.until(() =>
      expect([screen.metadata.Title, screen.markdown]).toEqual([title, expect.stringContaining("**Goal:**")]),
    );
  }
});
