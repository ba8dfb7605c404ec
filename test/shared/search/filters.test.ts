import { claudeSession } from "../../support/claude";
import { codexSession } from "../../support/codex";
import { daysAgo, minutesAgo } from "../../support/transcript";
import { history } from "./searching";

let h;
beforeAll(async () => {
  h = await history((home) => {
    const huge = claudeSession(home, { at: daysAgo(9) });
    for (let turn = 0; turn < 150; turn++) huge.prompt("More").answer("Yes");
    return {
      shop: claudeSession(home, { cwd: "/code/My Shop", branch: "fix/Tax", at: minutesAgo(20) })
        .prompt("The invoice is wrong")
        .thinking("rounding perhaps")
        .read("src/Tax.ts")
        .edit("src/Übersicht.ts")
        .edit("src/refused.ts", "a", "b", { failed: true })
        .bash("git rebase main", "conflict in ledger")
        .commit("ecc692f")
        .pullRequest(42)
        .answer("Rounding is fixed")
        .prompt("Thanks")
        .answer("Welcome"),
      blog: codexSession(home, { cwd: "/code/blog", branch: "main", at: daysAgo(5) })
        .prompt("About rounding corners")
        .edit("src/tax.ts")
        .subagent("scout", "Look", (subagent) => subagent.answer("An invoice template"))
        .at(minutesAgo(30))
        .answer("The ledger theme is ready"),
      old: claudeSession(home, { at: "2024-03-05T12:00:00" }).prompt("An old invoice").answer("Paid"),
      scripted: claudeSession(home, { scripted: true, at: daysAgo(8) })
        .prompt("Summarize")
        .answer("Fine"),
      empty: claudeSession(home, { at: daysAgo(8) }).slash("/model", "haiku"),
      full: claudeSession(home, { at: daysAgo(8) })
        .usage({ input: 164_000 })
        .prompt("Go")
        .answer("On"),
      busy: claudeSession(home, { at: daysAgo(8) })
        .prompt("Wait")
        .live("busy"),
      shelved: claudeSession(home, { at: daysAgo(8) })
        .prompt("A shelved invoice")
        .answer("Ok")
        .archive(),
      huge,
    };
  });
  await h.mark("blog", { addTags: ["Needs Review", "ui"], pinned: true });
});

test.each([
  ["file:tax.ts", ["blog", "shop"]],
  ["edited:TAX.ts", ["blog"]],
  ["edited:übersicht", ["shop"]],
  ["edited:refused", []],
  ["file:src/t_x", []],
  ['cmd:"GIT rebase"', ["shop"]],
  ['tag:"needs review"', ["blog"]],
  ["#UI", ["blog"]],
  ["#", ["blog"]],
  ["invoice -#ui", ["old", "shop"]],
  ["sha:ECC6", ["shop"]],
  [`sha:ecc692f${"0".repeat(33)}`, ["shop"]],
  ["pr:42", ["shop"]],
  ["pr:#42", ["shop"]],
  ["pr:4", []],
  ["branch:fix/tax", ["shop"]],
  ['project:"my shop" invoice', ["shop"]],
  ["invoice project:shop project:blog", ["blog", "shop"]],
  ["invoice -project:shop", ["blog", "old"]],
  ["Agent:Codex", ["blog"]],
  ["rounding from:you", ["blog"]],
  ["rounding from:agent", ["shop"]],
  ["rounding -from:you", ["shop"]],
  ["rounding from:both", ["blog", "shop"]],
  ["rounding in:thinking", ["shop"]],
  ["ledger in:chat", ["blog"]],
  ["ledger in:outputs", ["shop"]],
  ["ledger in:inputs", []],
  ["ledger -in:chat", ["shop"]],
  ["invoice last:2", ["old"]],
  ["welcome last:1", ["shop"]],
  ["invoice subagents:no", ["old", "shop"]],
  ["rounding since:1h", ["shop"]],
  ["ledger since:1h", ["blog", "shop"]],
  ["rounding until:3d", ["blog"]],
  ["since:2024-03-05 until:2024-03-05", ["old"]],
  ["until:2024-03-04", []],
  ["-since:2025-01-01", ["old"]],
  ["is:pinned", ["blog"]],
  ["invoice is:archived", ["shelved"]],
  ["is:scripted", ["scripted"]],
  ["is:active", ["busy"]],
  ["is:empty", ["empty"]],
  ["is:tiny", ["blog", "busy", "full", "old", "scripted"]],
  ["is:huge", ["huge"]],
  ["is:nearly-full", ["full"]],
  ["is:abandoned", ["old"]],
  ["is:mid-size", ["shop"]],
  ["welcome is:", ["shop"]],
])("%s", async (query, names) => {
  expect(await h.found(query)).toEqual(names);
});

test.each([
  ["is:big", "pinned, archived, scripted"],
  ["from:me", "you, agent or both"],
  ["in:logs", "chat, thinking, inputs or outputs"],
  ["agent:hal", "claude"],
  ["sha:xyz", "4 to 40 hex"],
  ["pr:one", "123 or #123"],
  ["last:0", "a number"],
  ["since:soon", "1h, 8h, 3d"],
  ["since:2026-02-30", "a date"],
])("%s lists the good values", async (query, advice) => {
  await expect(h.search(query)).rejects.toThrow(advice);
});

test("a menu's filters hold for a pattern too", async () => {
  expect(await h.found("round.ng", { regex: true, filters: { from: "you" } })).toEqual(["blog"]);
  expect(await h.found("", { filters: { projectPath: "/code/blog" } })).toEqual(["blog"]);
});

test("each status count is the number of rows that it lists", async () => {
  const { statuses, tags } = await h.engine.facets({});
  for (const [status, count] of Object.entries(statuses))
    expect([status, count]).toEqual([status, (await h.search(`is:${status}`)).total]);
  expect(tags).toEqual([
    { name: "Needs Review", count: 1 },
    { name: "ui", count: 1 },
  ]);
});

test("hides archived, empty and scripted sessions from the list until all are asked for", async () => {
  expect(await h.found("")).toEqual(["blog", "busy", "full", "huge", "old", "shop"]);
  expect((await h.search("")).archivedCount).toBe(1);
  expect((await h.search("", { all: true })).total).toBe(9);
  expect(await h.found("summarize")).toEqual(["scripted"]);
});
