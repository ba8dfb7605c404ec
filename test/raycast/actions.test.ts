import fs from "node:fs";
import path from "node:path";
import SearchSessions from "../../raycast/src/search-sessions";
import { CHAT_ID, editorChat } from "../fixtures/agents/cursor";
import { claudeSession } from "../support/claude";
import { createRepository } from "../support/git";
import { host, raycastAt, recorder, show } from "./support";

const VS_CODE = { name: "Visual Studio Code", bundleId: "com.microsoft.VSCode", path: "/Applications/Code.app" };
const CURSOR = { name: "Cursor", path: "/Applications/Cursor.app" };

async function oneSession(options = {}, prepare = () => {}) {
  const home = raycastAt();
  const repository = createRepository(path.join(home.home, "my shop"));
  const session = claudeSession(home, { cwd: repository.path, ...options })
    .prompt("Fix the retry")
    .answer("It backs off now.")
    .prompt("Open a pull request")
    .pullRequest(7)
    .answer("Opened.");
  prepare(home, session);
  await home.elsewhere();
  const screen = show(SearchSessions);
  await screen.until(() => screen.titles.length > 0);
  return {
    ...home,
    repository,
    session,
    screen,
    resumeLine: `cd '${repository.path}' && claude --resume ${session.id}`,
  };
}

test("Enter resumes in the terminal, even before the row's other actions have loaded", async () => {
  const { screen, typed, resumeLine } = await oneSession();
  await screen.enter();
  expect(typed()).toEqual([resumeLine]);
  expect(host.huds).toEqual(["Opened in Terminal"]);
});

test("Enter on an editor's chat copies its note and opens its folder in that editor", async () => {
  const home = raycastAt();
  const chat = editorChat(home.home, CHAT_ID, { workspaceIdentifier: { uri: { fsPath: home.home } } });
  await chat.exchange("Fix the retry", "It backs off now.");
  await home.elsewhere();
  const screen = show(SearchSessions);
  await screen.until(() => screen.titles.length > 0);
  await screen.enter();
  expect(host.clipboard).toContain("It backs off now.");
  expect(host.opened).toEqual([{ target: `cursor://file${home.home}` }]);
  expect(host.huds).toEqual([expect.stringContaining("cannot be reopened from outside")]);
});

test("the four main actions lead, and no shortcut is reserved or used twice", async () => {
  const { screen } = await oneSession();
  await screen.run("Show Details");
  screen.type("backs");
  await screen.until(() => screen.actions.some(({ title }) => title === "Fork from This Message"));
  const main = ["Resume Session", "Copy Hand-over Note", "Open Pull Request", "Archive"];
  expect(screen.actions.slice(0, 4).map(({ title }) => title)).toEqual(main);
  const keys = screen.actions
    .flatMap(({ shortcut }) => shortcut?.macOS ?? shortcut ?? [])
    .map(({ modifiers, key }) => `${modifiers}+${key}`);
  expect(keys.length).toBeGreaterThan(20);
  expect([...new Set(keys)]).toEqual(keys);
  expect(keys.filter((key) => /^cmd\+[kpwqa,]$|^cmd,shift\+\/$/.test(key))).toEqual([]);
});

test("copying and opening", async () => {
  const { screen, session, repository, resumeLine } = await oneSession();
  await screen.run("Copy Hand-over Note");
  expect(host.clipboard).toMatch(new RegExp(`Fix the retry[^]*${session.id}`));
  await screen.run("Copy Resume Command");
  expect(host.clipboard).toBe(resumeLine);
  await screen.run("Copy Session as Markdown");
  expect(host.clipboard).toContain("It backs off now.");

  await screen.run("Open Pull Request");
  await screen.run("Open Raw Transcript");
  host.applications = [VS_CODE];
  await screen.run("Open Folder");
  expect(host.opened).toEqual([
    { target: "https://github.com/example/app/pull/7" },
    { target: session.file, app: "Finder" },
    { target: repository.path, app: VS_CODE.name },
  ]);
});

test("an archived session is a row away, and Undo brings it back", async () => {
  const { screen } = await oneSession();
  await screen.run("Archive");
  await screen.until(() => expect(screen.titles).toEqual(["1 archived session"]));
  host.toasts.at(-1).primaryAction.onAction();
  await screen.until(() => expect(screen.titles).toEqual(["Fix the retry"]));

  await screen.run("Archive");
  await screen.run("Show Archived Sessions");
  await screen.until(() => expect(screen.actions[3].title).toBe("Unarchive"));
});

test("pins, tags and names reach the other surfaces", async () => {
  const { screen, session, elsewhere } = await oneSession();
  await screen.run("Pin");
  await screen.run("Add Tag");
  await screen.until(() => screen.empty?.title === "Type a Name");
  screen.type("payments");
  await screen.select("payments");
  await screen.enter();
  await screen.run("Rename");
  await screen.submit({ text: "Backoff *for* checkout" });
  await screen.until(() => expect(screen.rows).toMatchObject([{ title: "Backoff *for* checkout", section: "Pinned" }]));
  expect(await elsewhere((engine) => engine.session(session))).toMatchObject({ pinned: true, tags: ["payments"] });

  await screen.run("Remove Tag");
  await screen.select("payments");
  await screen.enter();
  expect((await elsewhere((engine) => engine.session(session))).tags).toEqual([]);
});

test("Forget asks first", async () => {
  const { screen, session, elsewhere } = await oneSession();
  host.confirms = false;
  await screen.run("Forget Session");
  expect(host.alerts[0].message).toContain("Fix the retry");
  expect((await elsewhere((engine) => engine.status())).sessions).toBe(1);
  host.confirms = true;
  await screen.run("Forget Session");
  await screen.until(() => screen.titles.length === 0);
  expect(fs.existsSync(session.file)).toBe(true);
});

test("an exported exchange can be opened from its toast", async () => {
  const { screen, repository } = await oneSession();
  screen.type("backs");
  await screen.run("Export Exchange to Notes");
  host.toasts.at(-1).primaryAction.onAction();
  const { target } = await screen.until(() => host.opened[0] ?? false);
  expect(target).toContain(repository.file("docs/notes/Chats"));
  expect(fs.readFileSync(target, "utf8")).toContain("It backs off now.");
  expect(fs.readFileSync(target, "utf8")).not.toContain("Open a pull request");
});

test("forking and continuing start an agent", async () => {
  const { screen, typed } = await oneSession();
  await screen.run("Fork Session");
  expect(typed()[0]).toContain("--fork-session");
  await screen.run("Continue in Another Agent");
  await screen.select("Continue in Codex");
  await screen.enter();
  expect(typed()[1]).toMatch(/&& codex .*note\.md/);
});

test("a folder that moved is a choice, and the chosen one is used", async () => {
  const { screen, typed, repository, session } = await oneSession();
  const moved = `${repository.path}-moved`;
  fs.renameSync(repository.path, moved);
  await screen.enter();
  await screen.select("Choose a Folder");
  expect(screen.markdown).toContain("is gone");
  await screen.enter();
  await screen.submit({ folder: [] });
  await screen.until(() => screen.all("Form.FilePicker")[0].props.error === "Choose a folder");
  expect(typed()).toEqual([]);
  await screen.submit({ folder: [moved] });
  expect(typed()).toEqual([`cd '${moved}' && claude --resume ${session.id}`]);
});

test("a running session is not started twice", async () => {
  const { screen, typed } = await oneSession({}, (_, session) => session.live("busy"));
  await screen.enter();
  await screen.until(() => expect(screen.markdown).toContain("already running"));
  expect(screen.titles).toContain("Fork Session");
  expect(typed()).toEqual([]);
});

test("a terminal that will not open leaves the command to copy", async () => {
  const world = await oneSession();
  recorder(world, "osascript", "echo 'No such app' >&2; exit 1");
  await world.screen.enter();
  expect(host.huds).toEqual([]);
  expect(host.toasts.at(-1).message).toContain("Cannot open Terminal: No such app.");
  host.toasts.at(-1).primaryAction.onAction();
  expect(host.clipboard).toBe(world.resumeLine);
});

test("a session from an editor resumes in the editor that has the agent's extension, folder first", async () => {
  const { screen, typed, write, repository, session, resumeLine } = await oneSession({ entrypoint: "claude-vscode" });
  host.applications = [VS_CODE, CURSOR];
  await screen.enter();
  expect([typed(), host.opened]).toEqual([[resumeLine], []]);

  write(".cursor/extensions/anthropic.claude-code-2.1.0/package.json", "{}");
  await screen.enter();
  expect(host.opened).toEqual([
    { target: repository.path, app: "Cursor" },
    { target: `cursor://anthropic.claude-code/open?session=${session.id}` },
  ]);
  await screen.run("Resume in…", "Terminal");
  expect(typed()).toHaveLength(2);
});

test("a folder set in the preferences is read, and its sessions resume with that variable", async () => {
  const home = raycastAt();
  const claudeFolder = path.join(home.home, "second home");
  host.preferences = { claudeFolder };
  claudeSession(home, { cwd: home.home, configFolder: claudeFolder }).prompt("Work account").answer("Ok.");
  const screen = show(SearchSessions);
  await screen.select("Work account");
  await screen.enter();
  expect(home.typed()[0]).toContain(`CLAUDE_CONFIG_DIR='${claudeFolder}' claude --resume`);
});
