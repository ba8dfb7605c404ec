import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { indexedEngine } from "../../support/engine";
import { stubGh } from "../../support/gh";
import { rowOf, world } from "./world";

function mergedBranch(shop, name, options = {}) {
  const head = shop.branch(name).commit(`Work on ${name}`);
  shop.push().switch("main").merge(name, options);
  return head;
}

describe("clean-up commands", () => {
  test("lists merged, squashed and gone branches that have no session or worktree", async () => {
    const { home, shop, session, engine } = world({ lookups: true });
    mergedBranch(shop, "merged");
    mergedBranch(shop, "has-session");
    session(shop, "Work", { branch: "has-session" });
    const head = mergedBranch(shop, "squashed", { squash: true });
    stubGh(home).pullRequests(shop.path, [{ number: 1, branch: "squashed", state: "MERGED", head }]);
    shop.branch("gone").commit("Dropped");
    shop.push().deleteRemoteBranch("gone").branch("unfinished").commit("Ongoing");
    const { staleBranches } = await (await engine()).openWork({});
    expect(staleBranches.map(({ branch, reason }) => `${branch} ${reason}`)).toEqual([
      "gone gone",
      "merged merged",
      "squashed merged",
    ]);
    expect(staleBranches[0].cleanUpCommand).toBe(`git -C ${shop.path} branch -d -- gone`);
  });

  test("never offers a default branch, whatever its name, or a locked worktree", async () => {
    const { shop, session, engine } = world();
    shop.branch("develop").push().git("remote", "set-head", "origin", "develop");
    const locked = shop.branch("next").worktree("locked").push();
    shop.git("worktree", "lock", locked.path);
    session(locked);
    expect(JSON.stringify(await (await engine()).openWork({}))).not.toContain("cleanUpCommand");
  });

  test("the command removes a worktree and branch with awkward names, and only when the user runs it", async () => {
    const { home, repository, session, engine } = world();
    const shop = repository(`it's $HOME "café"`);
    const name = "fix/$(touch${IFS}ran);'`x`";
    const topic = shop.worktree(name);
    topic.commit("Work");
    const chat = session(topic.push());
    shop.merge(name);
    const { cleanUpCommand } = rowOf(await (await engine()).openWork({}), chat);
    expect(fs.existsSync(topic.path)).toBe(true);
    expect(cleanUpCommand).not.toMatch(/ -D | -f |--force/);
    execFileSync("sh", ["-c", cleanUpCommand], { cwd: home.home, env: home.env, stdio: "pipe" });
    expect([fs.existsSync(topic.path), shop.git("branch")]).toEqual([false, "* main"]);
    expect(fs.readdirSync(home.home)).not.toContain("ran");
  });

  test("offers no command that a tab in a folder's name would change when it is shown or pasted", async () => {
    const { repository, session, engine } = world();
    const shop = repository("tab\there");
    mergedBranch(shop, "fix/a");
    const chat = session(shop.switch("fix/a"));
    const { band, cleanUpCommand } = rowOf(await (await engine()).openWork({}), chat);
    expect([band, cleanUpCommand]).toEqual(["ready-to-tidy", undefined]);
  });

  test("leaves a finished branch in the main checkout first, in PowerShell's words where that is the shell", async () => {
    const { home, shop, session } = world();
    mergedBranch(shop, "fix/a");
    session(shop.switch("fix/a"));
    const engine = await indexedEngine({ env: { ...home.env, SHELL: "/usr/bin/pwsh" } });
    expect((await engine.openWork({})).items[0].cleanUpCommand).toBe(
      `git -C '${shop.path}' switch '--' main; if ($?) { git -C '${shop.path}' branch -d '--' 'fix/a' }`,
    );
  });
});

describe("Mark Done", () => {
  async function markedRow() {
    const made = world({ lookups: true });
    const gh = stubGh(made.home);
    const chat = made.session(made.shop.branch("fix").write({ "a.txt": "" }));
    gh.pullRequests(made.shop.path, [{ number: 1, branch: "fix", checks: ["PENDING"] }]);
    const engine = await made.engine();
    const { key, fingerprint } = rowOf(await engine.openWork({}), chat);
    await engine.perform({ type: "mark-done", key, fingerprint });
    const isDone = async (opened = engine) => {
      await opened.refresh({ mode: "wait" });
      return rowOf(await opened.openWork({ fresh: true }), chat).done;
    };
    return { ...made, gh, chat, isDone, undo: () => engine.perform({ type: "unmark-done", key, fingerprint }) };
  }

  test("holds on other surfaces and while offline, until it is undone", async () => {
    const { gh, engine, isDone, undo } = await markedRow();
    expect(await isDone(await engine())).toBe(true);
    gh.fail("offline");
    expect(await isDone()).toBe(true);
    await undo();
    expect(await isDone()).toBe(false);
  });

  test.each([
    ["a commit", ({ shop }) => shop.commit("Work")],
    ["a new prompt", ({ chat }) => chat.prompt("And the docs?")],
    [
      "a check's result",
      ({ gh, shop }) => gh.pullRequests(shop.path, [{ number: 1, branch: "fix", checks: ["FAILURE"] }]),
    ],
  ])("ends with %s", async (_, change) => {
    const row = await markedRow();
    change(row);
    expect(await row.isDone()).toBe(false);
  });

  test("ends with a changed file, and does not return with the old state", async () => {
    const { shop, isDone } = await markedRow();
    shop.write({ "b.txt": "" });
    expect(await isDone()).toBe(false);
    fs.rmSync(shop.file("b.txt"));
    expect(await isDone()).toBe(false);
  });
});
