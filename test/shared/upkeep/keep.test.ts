import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { gunzipSync } from "node:zlib";
import { environmentOf } from "@leftoff/shared";
import { listKept } from "../../../shared/src/user/kept";
import { UserData } from "../../../shared/src/user/user-data";
import { leftoff } from "../../support/cli";
import { daysAgo } from "../../support/transcript";
import { setting, snapshot, talk } from "../actions/setting";

function keeping(settings = {}) {
  const here = setting();
  here.config(settings);
  return {
    ...here,
    aged: (days) => talk(here.claude({ at: daysAgo(days) })),
    copies: () => listKept(environmentOf(here.env)),
    keptIds: () =>
      listKept(environmentOf(here.env))
        .map(({ id }) => id)
        .sort(),
  };
}

const idsOf = (...sessions) => sessions.map(({ id }) => id).sort();
const found = async (engine, query) => (await engine.search({ query, all: true })).sessions;
const refresh = (engine, more = {}) => engine.refresh({ mode: "wait", ...more });
const pin = async (engine, { ref }, pinned = true) => (
  await engine.mark({ session: ref, change: { pinned } }),
  refresh(engine)
);

test("a session that its agent deleted is searched, read and resumed, even after a rebuild", async () => {
  const here = keeping();
  const session = here
    .aged(28)
    .subagent("Explore", "Find the walrus", (subagent) => subagent.bash("ls", "heron.txt").answer("Found."));
  const projects = path.join(session.configFolder, "projects");
  const original = snapshot(projects);
  const engine = await here.engine();
  fs.rmSync(projects, { recursive: true });
  await refresh(engine, { rebuild: true });

  for (const query of ["retry", "walrus", "heron"])
    expect(await found(engine, query)).toMatchObject([{ id: session.id, kept: true }]);
  expect((await engine.export({ session: session.ref })).text).toContain("It now backs off.");
  expect(fs.existsSync(projects)).toBe(false);

  expect((await engine.perform({ type: "resume", session: session.ref })).launch.args).toEqual([
    "--resume",
    session.id,
  ]);
  expect(snapshot(projects)).toEqual(original);
  expect(fs.statSync(session.file).mtimeMs).toBeGreaterThan(daysAgo(1));
  await refresh(engine);
  expect(await found(engine, "retry")).toMatchObject([{ kept: false }]);
  expect(here.keptIds()).toEqual([session.id]);
});

test.each([
  [{}, undefined, ["old", "pinned"]],
  [{ keep: "marked" }, undefined, ["pinned"]],
  [{ keep: "off" }, undefined, []],
  [{}, 365, ["pinned"]],
  [{}, 26, ["pinned"]],
  [{ keep: "all" }, 26, ["old", "pinned"]],
])("with %j and an agent's limit of %s days, copies are kept of %j", async (settings, cleanupPeriodDays, expected) => {
  const here = keeping(settings);
  here.write(".claude/settings.json", JSON.stringify({ cleanupPeriodDays }));
  const sessions = { old: here.aged(25), pinned: here.aged(1), young: here.aged(2) };
  talk(here.codex({ at: daysAgo(29) }));
  await pin(await here.engine(), sessions.pinned);
  expect(here.keptIds()).toEqual(idsOf(...expected.map((name) => sessions[name])));
});

test("a marked session's copy follows it, is private, and goes with the mark", async () => {
  const here = keeping();
  const [session, unpinned] = [here.aged(1), here.aged(1)];
  const engine = await here.engine();
  await pin(engine, session);
  await pin(engine, unpinned);
  session.prompt("One more thing about the walrus");
  await pin(engine, unpinned, false);
  expect(here.keptIds()).toEqual([session.id]);

  const copies = here.copies();
  await refresh(engine);
  expect(here.copies()).toEqual(copies);
  const folder = path.join(here.home, ".leftoff/kept");
  expect(Object.keys(snapshot(folder)).filter((name) => fs.statSync(path.join(folder, name)).mode & 0o077)).toEqual([]);

  fs.rmSync(session.file);
  await refresh(engine);
  expect(await found(engine, "walrus")).toMatchObject([{ kept: true, pinned: true }]);
});

test("an unmarked session that the user deleted well before the limit goes, with its copy", async () => {
  const here = keeping();
  const session = here.aged(16);
  const engine = await here.engine();
  expect(here.keptIds()).toEqual([session.id]);
  fs.rmSync(session.file);
  await refresh(engine);
  expect([await found(engine, "retry"), here.keptIds()]).toEqual([[], []]);
});

test("turning keeping off drops no copy of a deleted session", async () => {
  const here = keeping();
  const session = here.aged(29);
  const engine = await here.engine();
  fs.rmSync(session.file);
  here.config({ keep: "off" });
  await refresh(engine);
  expect(here.keptIds()).toEqual([session.id]);
});

test("the cap drops the oldest unmarked copies first, and they are not made again", async () => {
  const here = keeping();
  const [pinned, oldest, older, newer] = [29, 28, 27, 26].map((days) =>
    here.aged(days).bash("cat noise", randomBytes(100_000).toString("base64")),
  );
  const engine = await here.engine();
  await pin(engine, pinned);
  expect(here.keptIds()).toEqual(idsOf(pinned, oldest, older, newer));

  here.config({ keepMaxMegabytes: 0.25 });
  await refresh(engine);
  expect(here.keptIds()).toEqual(idsOf(pinned, newer));
  await refresh(engine);
  const changedAt = () => fs.statSync(path.join(here.home, ".leftoff/kept/v1")).mtimeMs;
  const settled = changedAt();
  await refresh(engine);
  expect(changedAt()).toBe(settled);

  here.config({ keepMaxMegabytes: 0 });
  await refresh(engine);
  expect(here.keptIds()).toEqual([pinned.id]);
});

test("a restore that fails leaves nothing in the agent's folder", async () => {
  const here = keeping();
  const session = here.aged(28).subagent("Explore", "Look", (subagent) => subagent.answer("Found."));
  const engine = await here.engine();
  fs.rmSync(path.dirname(session.file), { recursive: true });
  await refresh(engine);
  const kept = path.join(here.home, ".leftoff/kept");
  fs.truncateSync(
    path.join(
      kept,
      Object.keys(snapshot(kept)).findLast((name) => name.endsWith(".gz")),
    ),
    30,
  );
  const before = snapshot(session.configFolder);
  await expect(engine.perform({ type: "resume", session: session.ref })).rejects.toThrow("Cannot put the kept copy");
  expect(snapshot(session.configFolder)).toEqual(before);
});

test("forgetting removes the copy, marks, text and hand-over files for good, and leaves the agent's file", async () => {
  const here = keeping();
  const session = here.aged(28).prompt("The password hint is zanzibarwalrus");
  const engine = await here.engine();
  await engine.mark({ session: session.ref, change: { name: "zanzibarwalrus" } });
  await engine.perform({ type: "continue", session: session.ref, inAgent: "codex" });
  await engine.perform({ type: "forget", session: session.ref });

  const stored = Object.entries(snapshot(path.join(here.home, ".leftoff")));
  expect(
    stored
      .filter(([name, content]) => name.endsWith(".gz") || content?.includes("zanzibarwalrus"))
      .map(([name]) => name),
  ).toEqual([]);
  await refresh(engine, { rebuild: true });
  expect([await found(engine, "retry"), here.keptIds(), fs.existsSync(session.file)]).toEqual([[], [], true]);
});

test("a copy that cannot be made is reported, and indexing goes on", async () => {
  const here = keeping();
  const session = here.aged(28);
  here.write(".leftoff/kept", "A file in the way");
  const engine = await here.engine();
  expect((await engine.status()).notices).toEqual([
    expect.stringContaining(`Could not keep a copy of session ${session.id}`),
  ]);
  expect(await found(engine, "retry")).toHaveLength(1);
});

const storedFiles = ({ home }) =>
  Object.keys(snapshot(path.join(home, ".leftoff/kept")))
    .filter((name) => name.endsWith(".gz"))
    .map((name) => path.join(home, ".leftoff/kept", name));

describe("a copy is replaced only by one that contains it", () => {
  async function pinned(prepare = (session) => session.prompt("Now the zebrafish plan")) {
    const here = keeping();
    const session = prepare(here.aged(1));
    const engine = await here.engine();
    await pin(engine, session);
    return { here, session, engine };
  }
  const deleteAll = (session) => fs.rmSync(path.dirname(session.file), { recursive: true });

  test("a transcript that is cut short stays whole", async () => {
    const { session, engine } = await pinned();
    fs.truncateSync(session.file, fs.readFileSync(session.file).indexOf("\n") + 1);
    await refresh(engine);
    deleteAll(session);
    await refresh(engine);
    expect(await found(engine, "zebrafish")).toMatchObject([{ kept: true }]);
  });

  test("a subagent's file that goes first stays", async () => {
    const { session, engine } = await pinned((each) => each.subagent("Explore", "zebrafish", (it) => it.answer("No.")));
    fs.rmSync(session.file.replace(".jsonl", ""), { recursive: true });
    await refresh(engine);
    deleteAll(session);
    await refresh(engine);
    expect(await found(engine, "zebrafish")).toMatchObject([{ kept: true }]);
  });

  test("a transcript that starts again leaves an earlier version, which outlasts the mark", async () => {
    const { here, session, engine } = await pinned();
    const before = fs.readFileSync(session.file);
    fs.rmSync(session.file);
    await refresh(engine);
    here.claude({ id: session.id }).prompt("Hello again");
    await pin(engine, session, false);
    const [{ earlierFiles }] = (await engine.keepReport()).copies;
    expect(earlierFiles.map((file) => gunzipSync(fs.readFileSync(file)))).toEqual([before]);
  });

  test("a copy that went its own way in another agent folder is kept too, once", async () => {
    const { here, session, engine } = await pinned();
    const { file, lastId } = session;
    const other = (session.file = file.replace(".claude", "backup"));
    fs.cpSync(file, other);
    const diverged = fs.readFileSync(session.prompt("Try walrus").file);
    Object.assign(session, { file, lastId }).prompt("Try pelican");
    here.config({ agents: { claude: { folders: ["~/backup"] } } });
    const earlier = async () => {
      await refresh(engine);
      return (await engine.keepReport()).copies[0].earlierFiles.map((each) => gunzipSync(fs.readFileSync(each)));
    };
    expect(await earlier()).toEqual([diverged]);
    session.prompt("Go on");
    expect(await earlier()).toEqual([diverged]);
    fs.rmSync(other);
    expect(await earlier()).toEqual([diverged]);
  });

  test("growing, moving and being archived and unarchived leave nothing behind", async () => {
    const { here, session, engine } = await pinned((each) => each.archive());
    session.prompt("More");
    const moved = here.write(`.claude/projects/-moved/${session.id}.jsonl`, fs.readFileSync(session.file));
    fs.rmSync(path.dirname(session.file), { recursive: true });
    await refresh(engine);
    expect(storedFiles(here).map((file) => gunzipSync(fs.readFileSync(file)))).toEqual([fs.readFileSync(moved)]);
  });
});

describe("with the clock 12 days behind for one run", () => {
  afterEach(() => jest.restoreAllMocks());
  test.each(["after", "before"])("%s the deletion is first seen, what the agent deleted stays", async (when) => {
    const here = keeping();
    const session = here.aged(31);
    const engine = await here.engine();
    fs.rmSync(session.file);
    if (when === "after") await refresh(engine);
    const clock = jest.spyOn(Date, "now").mockReturnValue(daysAgo(12).valueOf());
    await refresh(engine);
    clock.mockRestore();
    await refresh(engine);
    expect(here.copies()).toMatchObject([{ deletedBy: "agent" }]);
    expect(await found(engine, "retry")).toHaveLength(1);
  });
});

test.each([
  ["damaged", "garbage ".repeat(1000)],
  ["emptied", ""],
])("marks that are %s cost no marked copy, whatever the size limit", (_, content) => {
  const here = keeping({ keepMaxMegabytes: 0 });
  const session = here.aged(2);
  leftoff(here, ["pin", session.id]);
  leftoff(here, ["index"]);
  fs.rmSync(session.file);
  leftoff(here, ["index"]);
  here.write(".leftoff/user.db", content);
  for (const args of [["index"], ["index", "--rebuild"]]) expect(leftoff(here, args).status).toBe(0);
  expect(leftoff(here, ["list", "--json"]).json().sessions).toMatchObject([{ kept: true, pinned: false }]);
});

test("no copy is dropped while damaged marks are set aside", async () => {
  const here = keeping();
  const session = here.aged(16);
  const engine = await here.engine();
  const setAside = here.write(".leftoff/user.db.damaged-1", "garbage");
  fs.rmSync(session.file);
  await refresh(engine);
  expect(here.keptIds()).toEqual([session.id]);
  fs.rmSync(setAside);
  await refresh(engine);
  expect(here.keptIds()).toEqual([]);
});

test.each([
  ["cut short", (bytes) => bytes.subarray(0, bytes.length >> 1)],
  ["changed in place", (bytes) => bytes.fill(7, 40, 50)],
])("a copy that is %s is made again while the original exists, and reported after", async (_, damage) => {
  const here = keeping();
  const session = here.aged(28);
  const engine = await here.engine();
  const spoil = () => storedFiles(here).forEach((file) => fs.writeFileSync(file, damage(fs.readFileSync(file))));
  await refresh(engine);
  spoil();
  await refresh(engine);
  expect(storedFiles(here).map((file) => gunzipSync(fs.readFileSync(file)))).toEqual([fs.readFileSync(session.file)]);

  spoil();
  fs.rmSync(session.file);
  await refresh(engine);
  await expect(engine.perform({ type: "resume", session: session.ref, print: true })).rejects.toThrow("is damaged");
  const checks = (await engine.diagnostics()).sections.flatMap((section) => section.checks);
  expect(checks).toContainEqual(
    expect.objectContaining({ level: "problem", text: `The kept copy of session ${session.id} is damaged` }),
  );
});

test("resume fails for a transcript that was emptied since it was indexed", async () => {
  const here = keeping({ keep: "off" });
  const session = here.aged(1);
  const engine = await here.engine();
  fs.truncateSync(session.file);
  await expect(engine.perform({ type: "resume", session: session.ref, print: true })).rejects.toThrow("is gone");
});

test("pipes under the names of an agent's settings and side files hold nothing up", () => {
  const here = keeping();
  const session = here.aged(28).subagent("Explore", "Look", (subagent) => subagent.answer("Found."));
  const subagents = path.join(session.file.replace(".jsonl", ""), "subagents");
  const meta = path.join(
    subagents,
    fs.readdirSync(subagents).find((name) => name.endsWith(".meta.json")),
  );
  fs.rmSync(meta);
  execFileSync("mkfifo", [meta, path.join(session.configFolder, "settings.json")]);
  expect(leftoff(here, ["index"]).status).toBe(0);
  expect(here.keptIds()).toEqual([session.id]);
});

test("`keep ID` copies at once whatever the settings, and `keep` shows what is kept and what goes next", () => {
  const here = keeping({ keep: "off" });
  const [young, old, codex] = [here.aged(1), here.aged(27.5), talk(here.codex())];
  expect(leftoff(here, ["keep", young.id.slice(0, 8)]).stdout).toContain('Kept "Fix the retry loop"');
  expect(here.keptIds()).toEqual([young.id]);
  expect(leftoff(here, ["keep", codex.id])).toMatchObject({ status: 2, stderr: expect.stringMatching("not delete") });

  const report = leftoff(here, ["keep", "--json"]).json();
  expect(report).toMatchObject({
    copies: [{ id: young.id, marked: true, isOnlyCopy: false }],
    upcoming: [
      { id: old.id, hasCopy: false },
      { id: young.id, hasCopy: true },
    ],
  });
  expect(report.diskBytes).toBe(1024 * parseInt(execFileSync("du", ["-sk", report.folder], { encoding: "utf8" })));
  expect(leftoff(here, ["keep"]).stdout).toMatch(/in 3 days +Claude Code +no copy/);

  leftoff(here, ["keep", young.id, "--stop"]);
  expect(leftoff(here, ["keep", "--json"]).json().copies).toEqual([]);
});

const holding = ({ home }, text) =>
  Object.entries(snapshot(path.join(home, ".leftoff"))).flatMap(([name, content]) =>
    content?.includes(text) ? name : [],
  );

test("forgetting removes a title that is recorded outside the transcript, also once that record changes", () => {
  const here = keeping();
  const [claude, other] = [here.aged(28), here.aged(1)];
  const leafUuid = JSON.parse(fs.readFileSync(claude.file, "utf8").trim().split("\n").at(-1)).uuid;
  const summary = JSON.stringify({ type: "summary", summary: "Quokka merger", leafUuid });
  fs.writeFileSync(other.file, `${summary}\n${fs.readFileSync(other.file)}`);
  const [codex, neighbour] = [talk(here.codex()), talk(here.codex())];
  const name = ({ id }, title) =>
    fs.appendFileSync(
      path.join(here.home, ".codex/session_index.jsonl"),
      `${JSON.stringify({ id, thread_name: title })}\n`,
    );
  name(codex, "Wombat layoffs");
  name(neighbour, "Heron cache");
  const titles = () =>
    leftoff(here, ["list", "--json"])
      .json()
      .sessions.map(({ title }) => title);
  expect(titles()).toEqual(expect.arrayContaining(["Quokka merger", "Wombat layoffs"]));

  for (const { id } of [claude, codex]) expect(leftoff(here, ["forget", id]).status).toBe(0);
  expect([...holding(here, "Quokka"), ...holding(here, "Wombat")]).toEqual([]);
  expect(titles()).toContain("Heron cache");
  name(neighbour, "Heron store");
  expect(titles()).toContain("Heron store");
  expect(holding(here, "Wombat")).toEqual([]);
});

test("forgetting that was interrupted after its first step is finished by the next command", async () => {
  const here = keeping();
  const session = here.aged(28).prompt("The hint is zanzibarwalrus");
  leftoff(here, ["rename", session.id, "zanzibarwalrus"]);
  leftoff(here, ["continue", session.id, "--in-agent", "codex", "--print"]);
  expect(holding(here, "zanzibarwalrus").join()).toMatch(/handovers.*index.*user.db/);
  here.write(".leftoff/index-v2.db", "zanzibarwalrus");
  const user = await UserData.open(environmentOf(here.env));
  user.collection("forgotten").set(`claude:${session.id}`, { atMs: Date.now(), unfinished: true });
  user.close();

  expect(leftoff(here, ["list"]).status).toBe(1);
  expect([holding(here, "zanzibarwalrus"), here.keptIds()]).toEqual([[], []]);
});
