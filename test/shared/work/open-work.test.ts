import fs from "node:fs";
import path from "node:path";
import { claudeSession } from "../../support/claude";
import { codexSession } from "../../support/codex";
import { stubGh } from "../../support/gh";
import { daysAgo, hoursAgo } from "../../support/transcript";
import { on, rowOf, world } from "./world";

const verdict = ({ band, reason }) => `${band}: ${reason}`;

describe("bands", () => {
  const PULL_REQUESTS = [
    [{ review: "APPROVED", checks: ["SUCCESS", "FAILURE"] }, "to-finish: Checks failing"],
    [{ review: "CHANGES_REQUESTED", checks: ["PENDING"] }, "to-finish: Changes requested"],
    [{ review: "APPROVED", checks: ["SUCCESS"] }, "to-finish: Ready to merge"],
    [{ review: "APPROVED" }, "to-finish: Ready to merge"],
    [{ review: "APPROVED", checks: ["PENDING"] }, "waiting: Checks pending"],
    [{ review: "REVIEW_REQUIRED", checks: ["SUCCESS"] }, "waiting: In review"],
    [{ state: "CLOSED", checks: ["FAILURE"] }, "idle: Nothing open"],
  ];

  test("a pushed branch follows its pull request", async () => {
    const { home, shop, session, engine } = world({ lookups: true });
    const chats = PULL_REQUESTS.map((_, index) => {
      const worktree = shop.worktree(`topic-${index}`);
      worktree.commit("Work");
      return session(worktree.push());
    });
    const pulls = PULL_REQUESTS.map(([pull], index) => ({ ...pull, number: index + 1, branch: `topic-${index}` }));
    stubGh(home).pullRequests(shop.path, pulls);
    const work = await (await engine()).openWork({});
    expect(chats.map((chat) => verdict(rowOf(work, chat)))).toEqual(PULL_REQUESTS.map(([, expected]) => expected));
  });

  test("follows the work from uncommitted to merged", async () => {
    const { shop, session, engine } = world();
    const topic = shop.worktree("topic");
    const chat = session(topic);
    const opened = await engine();
    const now = async () => verdict(rowOf(await opened.openWork({}), chat));
    expect(await now()).toBe("idle: Nothing open");
    topic.write({ "a.txt": "" });
    expect(await now()).toBe("to-finish: Not committed");
    topic.commit("Add a");
    expect(await now()).toBe("to-finish: Not pushed");
    topic.push();
    expect(await now()).toBe("idle: Nothing open");
    shop.merge("topic").git("pack-refs", "--all");
    expect(await now()).toBe("ready-to-tidy: Merged");
  });

  test("a running agent is waited for, unless a check fails; then it needs the user", async () => {
    const { home, shop, session, engine } = world({ lookups: true });
    const gh = stubGh(home);
    const chat = session(shop.branch("fix").write({ "a.txt": "" })).live("busy");
    const opened = await engine();
    const now = async () => {
      await opened.refresh({ mode: "wait" });
      return verdict(rowOf(await opened.openWork({ fresh: true }), chat));
    };
    expect(await now()).toBe("waiting: Running");
    gh.pullRequests(shop.path, [{ number: 1, branch: "fix", checks: ["FAILURE"] }]);
    expect(await now()).toBe("to-finish: Checks failing");
    chat.live("waiting");
    expect(await now()).toBe("needs-you: Waiting for you");
    chat.exit();
    expect(await now()).toBe("needs-you: Unread");
  });

  test("a squash merge counts only while the branch's head is the pull request's", async () => {
    const { home, shop, session, engine } = world({ lookups: true });
    const topic = shop.worktree("topic");
    const head = topic.commit("Work");
    const chat = session(topic.push());
    shop.merge("topic", { squash: true }).deleteRemoteBranch("topic");
    stubGh(home).pullRequests(shop.path, [{ number: 4, branch: "topic", state: "MERGED", head }]);
    const opened = await engine();
    expect(rowOf(await opened.openWork({}), chat)).toMatchObject({ band: "ready-to-tidy", unpushedCommits: 0 });
    topic.commit("More");
    expect(verdict(rowOf(await opened.openWork({}), chat))).toBe("to-finish: Not pushed");
  });

  test("a gone branch is ready to tidy only if some remote still has its commits", async () => {
    const { shop, session, engine } = world();
    const topic = shop.worktree("topic");
    topic.commit("Work");
    const chat = session(topic.push());
    shop.deleteRemoteBranch("topic");
    const opened = await engine();
    expect(verdict(rowOf(await opened.openWork({}), chat))).toBe("to-finish: Not pushed");
    topic.git("push", "origin", "HEAD:release");
    expect(verdict(rowOf(await opened.openWork({}), chat))).toBe("ready-to-tidy: Remote branch gone");
  });
});

describe("rows", () => {
  test("covers recent and live sessions, but no archived or scripted one", async () => {
    const { home, shop, session, engine } = world();
    session(shop, "Recent", { at: daysAgo(13) });
    session(shop, "Old", { at: daysAgo(15) });
    session(shop, "Old but open", { at: daysAgo(40) }).live("idle");
    session(shop, "Scripted", { scripted: true });
    const archived = session(shop, "Archived");
    codexSession(home, { cwd: home.home }).prompt("Outside git").answer("Done.");
    const opened = await engine();
    await opened.mark({ ...on(archived), change: { archived: true } });
    const titles = async (request) => (await opened.openWork(request)).items.map((item) => item.title);
    expect(await titles({})).toEqual(["Outside git", "Recent", "Old but open"]);
    expect(await titles({ days: 20 })).toContain("Old");
    await expect(opened.openWork({ days: 91 })).rejects.toThrow("from 1 to 90");
    home.config({ openWorkDays: 1, pullRequestLookups: false });
    expect((await (await engine()).openWork({})).items).toHaveLength(2);
  });

  test("sessions that share a folder report its work once, each with its own branch's", async () => {
    const { shop, session, engine } = world();
    shop.branch("earlier").commit("Earlier work");
    const earlier = session(shop, "Earlier", { at: hoursAgo(9) });
    shop.switch("main").branch("now").commit("One");
    shop.commit("Two");
    shop.write({ "src/a.js": "", "src/b.js": "" });
    const older = session(shop, "Older", { at: hoursAgo(5) });
    const newest = session(shop, "Newest", { cwd: shop.file("src") });
    const work = await (await engine()).openWork({});
    expect([newest, older, earlier].map((chat) => rowOf(work, chat))).toMatchObject([
      { band: "to-finish", path: shop.path, branch: "now", changedFiles: 2, unpushedCommits: 2 },
      { band: "idle", changedFiles: 0, unpushedCommits: 0 },
      { band: "to-finish", branch: "earlier", changedFiles: 0, unpushedCommits: 1 },
    ]);
    expect(work).toMatchObject({ items: { length: 3 }, foldersRead: 1, folderCount: 1 });
  });

  test("a session that began on the default branch answers for the branch that it made", async () => {
    const { home, shop, engine } = world();
    codexSession(home, { cwd: shop.path }).prompt("Start a branch").answer("Done.");
    shop.branch("made").commit("Work");
    expect((await (await engine()).openWork({})).items).toMatchObject([
      { title: "Start a branch", branch: "made", unpushedCommits: 1 },
    ]);
  });

  test("a pull request that two sessions share is open once", async () => {
    const { home, shop, session, engine } = world({ lookups: true });
    const topic = shop.worktree("topic").push();
    const [own, linking] = [session(topic, "Own", { at: hoursAgo(5) }), session(shop).pullRequest(2, "acme/shop")];
    stubGh(home).pullRequests(shop.path, [{ number: 2, branch: "topic", checks: ["FAILURE"] }]);
    const work = await (await engine()).openWork({});
    expect([rowOf(work, own).band, rowOf(work, linking).band]).toEqual(["to-finish", "idle"]);
  });

  test("a worktree with no session has a row, and a removed one keeps its branch's commits", async () => {
    const { shop, session, engine } = world();
    const unused = shop.worktree("unused").write({ "a.txt": "" });
    const removed = shop.worktree("removed");
    removed.commit("Work");
    const chat = session(removed);
    const opened = await engine();
    shop.git("worktree", "remove", removed.path);
    const work = await opened.openWork({});
    expect(rowOf(work, chat)).toMatchObject({
      unpushedCommits: 1,
      problem: expect.stringContaining("no longer exists"),
    });
    expect(work.items.filter((item) => !item.sessionId)).toMatchObject([
      { path: shop.path, band: "idle" },
      { path: unused.path, band: "to-finish", branch: "unused", project: "shop" },
    ]);
    expect(work).toMatchObject({ notices: [], foldersRead: 3, folderCount: 3 });
  });

  test("narrows to one repository with its worktrees", async () => {
    const { shop, repository, session, engine } = world();
    const topic = shop.worktree("topic");
    session(shop, "In the shop");
    session(repository("api"), "Elsewhere");
    const { items } = await (await engine()).openWork({ folders: [topic.path] });
    expect(items.map((item) => item.title)).toEqual(["In the shop", "Worktree shop-topic"]);
  });

  test("streams the others while one repository hangs, then says so", async () => {
    const { home, shop, repository, session, engine } = world();
    const slow = session(repository("slow"));
    const quick = session(shop.write({ "a.txt": "" }));
    home.stub("git", `case "$2" in */slow) sleep 30;; esac; PATH='${process.env.PATH}' exec git "$@"`);
    const reports = [];
    const work = await (await engine()).openWork({}, { onProgress: (report) => reports.push(report) });
    expect(reports[0]).toMatchObject({
      foldersRead: 1,
      folderCount: 2,
      items: [{ sessionId: quick.id, changedFiles: 1 }],
    });
    expect(rowOf(work, slow).problem).toBe("git did not answer in 5 s.");
    expect(work.notices).toEqual(["slow: git did not answer in 5 s."]);
  }, 28_000);

  test("a broken repository or a missing folder costs only its own row", async () => {
    const { home, shop, repository, session, engine } = world();
    const broken = repository("broken");
    const chats = [session(broken), session(shop.write({ "a.txt": "" }))];
    chats.push(claudeSession(home, { cwd: path.join(home.home, "gone") }).prompt("Lost folder"));
    fs.writeFileSync(broken.file(".git/config"), "[unclosed");
    const work = await (await engine()).openWork({});
    expect(chats.map((chat) => rowOf(work, chat).reason)).toEqual([
      "Git state unknown",
      "Not committed",
      "Nothing open",
    ]);
    expect(work.notices).toEqual([expect.stringMatching(/^broken: git failed: bad config/)]);
  });
});
