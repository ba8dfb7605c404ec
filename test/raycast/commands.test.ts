import fs from "node:fs";
import MenuBar from "../../raycast/src/menu-bar";
import resumeLastSession from "../../raycast/src/resume-last-session";
import SearchSessions from "../../raycast/src/search-sessions";
import Statistics from "../../raycast/src/statistics";
import findSessions from "../../raycast/src/tools/find-sessions";
import getHandoverNote from "../../raycast/src/tools/get-handover-note";
import readSession from "../../raycast/src/tools/read-session";
import { claudeSession } from "../support/claude";
import { codexSession } from "../support/codex";
import { daysAgo, minutesAgo } from "../support/transcript";
import { host, raycastAt, show } from "./support";

describe("Resume Last Session", () => {
  test("resumes the newest session that a person started, though the index has not seen it", async () => {
    const home = raycastAt();
    claudeSession(home, { cwd: home.home, at: daysAgo(1) })
      .prompt("Older")
      .answer("Ok.");
    await home.elsewhere();
    const last = codexSession(home, { cwd: home.home, at: minutesAgo(9) })
      .prompt("Newer")
      .answer("Ok.");
    claudeSession(home, { cwd: home.home, at: minutesAgo(2), scripted: true })
      .prompt("Nightly job")
      .answer("Ok.");
    await resumeLastSession();
    expect(home.typed()).toEqual([expect.stringContaining(`codex resume ${last.id}`)]);
  });

  test("hands an obstacle to Search Sessions, which shows the choices", async () => {
    const home = raycastAt();
    claudeSession(home).prompt("In a folder that is gone").answer("Ok.");
    await home.elsewhere();
    await resumeLastSession();
    expect(host.launched).toMatchObject([{ name: "search-sessions" }]);
    await show(SearchSessions, { launchContext: host.launched[0].context }).select("Choose a Folder");
    expect(home.typed()).toEqual([]);
  });

  test("says so when there is none", async () => {
    raycastAt();
    await resumeLastSession();
    expect(host.toasts.at(-1).message).toContain("no session to resume");
  });
});

describe("the menu bar item", () => {
  const sectionsOf = (screen) =>
    Object.fromEntries(
      screen
        .all("MenuBarExtra.Section")
        .filter(({ props }) => props.title)
        .map(({ props, children }) => [props.title, children.map((item) => item.props.title)]),
    );

  test("counts the sessions that need you, and resumes a recent one", async () => {
    const home = raycastAt();
    claudeSession(home).prompt("Approve the plan").live("waiting");
    claudeSession(home).prompt("Still busy").live("busy", process.ppid);
    const { id } = claudeSession(home, { cwd: home.home }).prompt("Finished").answer("Ok.");
    await home.elsewhere();
    const screen = show(MenuBar);
    await screen.until(() => screen.props.isLoading === false);
    expect(screen.props).toMatchObject({ title: "1", tooltip: "1 session needs you" });
    expect(sectionsOf(screen)).toEqual({
      "Needs You": ["Approve the plan"],
      Running: ["Still busy"],
      Recent: ["Finished"],
    });
    await screen.run("Finished");
    expect(home.typed()).toEqual([expect.stringContaining(id)]);
  });

  test("indexes and keeps a session that its agent is about to delete", async () => {
    const home = raycastAt();
    const { id } = claudeSession(home, { at: daysAgo(29) })
      .prompt("Nearly gone")
      .answer("Ok.");
    const screen = show(MenuBar);
    await screen.until(() =>
      expect(fs.readdirSync(`${home.home}/.leftoff/kept`, { recursive: true }).join()).toContain(id),
    );
  });

  test("shows a broken config.json and stops loading", async () => {
    raycastAt().write(".leftoff/config.json", "{ nope");
    const screen = show(MenuBar);
    await screen.until(() => screen.props.isLoading === false);
    expect(screen.all("MenuBarExtra.Item")[0].props.tooltip).toContain("config.json");
  });
});

test("statistics are SVG charts that follow the chosen agent", async () => {
  const home = raycastAt();
  claudeSession(home, { cwd: "/code/<shop> & co" }).prompt("One").answer("Ok.");
  codexSession(home).prompt("Two").answer("Ok.");
  const screen = show(Statistics);
  const charts = () =>
    [...screen.markdown.matchAll(/svg\+xml;base64,(.*?)\)/g)].map(([, data]) => atob(data)).join("\n");
  await screen.until(() => screen.metadata.Sessions === "2");
  expect(charts()).toMatch(/^<svg .*<rect [^]*&#60;shop&#62; &#38; co/);
  await screen.run("Agent…", "Codex");
  await screen.until(() => screen.metadata.Sessions === "1");
  expect(charts()).not.toContain("shop");
  await screen.run("Copy Figures");
  expect(host.clipboard).toMatch(/^All Time · Codex · All Projects\nSessions: 1\n/);
});

test("the AI tools find, read and hand over a session, with secrets masked", async () => {
  const home = raycastAt();
  const secret = `ghp_${"a1B2".repeat(9)}`;
  const { id } = claudeSession(home).title("Deploy").prompt(`The walrus token is ${secret}`).answer("Stored.");
  await home.elsewhere();
  const found = await findSessions({ query: "walrus" });
  expect(found).toMatchObject({ total: 1, sessions: [{ id, title: "Deploy", hit: { from: "You" } }] });
  const read = await readSession({ id, messageId: found.sessions[0].hit.messageId });
  expect(read.messages.map(({ from }) => from)).toEqual(["You", "Claude Code"]);
  const note = await getHandoverNote({ id });
  expect(note).toContain("Stored.");
  expect(JSON.stringify([found, read, note])).not.toContain(secret);
  await expect(readSession({ id: "nope" })).rejects.toThrow(/nope/);
});

test("the AI tools say what a near match lacks, and what matched where there is no hit", async () => {
  const home = raycastAt();
  claudeSession(home, { branch: "fix/refunds" }).prompt("Feed the walrus");
  await home.elsewhere();
  expect(await findSessions({ query: "refunds chocolatey" })).toMatchObject({
    nearMatches: 1,
    sessions: [{ missing: ["chocolatey"], foundBy: "Branch: fix/refunds" }],
  });
});

test("the AI tools show no part of a secret that a snippet or a long message is cut inside", async () => {
  const home = raycastAt();
  const { id } = claudeSession(home)
    .title("Deploy")
    .prompt(`Set ghp_${"a1B2".repeat(60)}/walrus now`)
    .answer(`${"x".repeat(1985)} ghp_${"a1B2".repeat(9)} and so on, for some more words`);
  await home.elsewhere();
  const found = await findSessions({ query: "walrus" });
  expect(found.sessions[0].hit.snippet).toContain("walrus");
  const read = await readSession({ id });
  expect(read.messages[1].fullLength).toBeGreaterThan(2000);
  expect(JSON.stringify([found, read])).not.toContain("a1B2");
});
