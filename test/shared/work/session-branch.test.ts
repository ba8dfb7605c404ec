import fs from "node:fs";
import { gitRowText, gitSections, readGit } from "@leftoff/shared";
import { stubGh } from "../../support/gh";
import { on, world } from "./world";

/** The sections as every surface gets them, by title. */
async function sectionsOf(engine, chat) {
  const sections = gitSections(await readGit(engine, on(chat)), 5);
  return Object.fromEntries(sections.map(({ title, rows }) => [title, rows.map(gitRowText)]));
}

test("a folder that has moved on to a clean main still shows the unpushed commits of the session's branch", async () => {
  const { shop, session, engine } = world();
  shop.branch("fix").commit("Pushed");
  shop.push();
  const [one, two] = [shop.commit("One"), shop.commit("Two")].map((sha) => sha.slice(0, 7));
  const chat = session();
  shop.switch("main").commit("Someone else's");
  shop.push();
  const opened = await engine();
  expect(await sectionsOf(opened, chat)).toMatchObject({
    Branch: ["fix · 3 ahead of main and 1 behind · 2 ahead of origin/fix"],
    Unpushed: [`Two (${two})`, `One (${one})`],
    Checkout: ["now on main, not the session's branch · clean"],
  });
  expect(await opened.handover(on(chat))).toContain(`**Unpushed:** Two (${two}); One (${one})`);
});

test("the folder's branch is not passed off as that of a session that recorded none", async () => {
  const { shop, session, engine } = world();
  const chat = session(shop, "Finish the rebase", { branch: "HEAD" });
  expect((await sectionsOf(await engine(), chat)).Branch).toEqual([
    "main (assumed: the session records none) · level with origin/main",
  ]);
});

test("what another branch has unpushed or uncommitted is not put down to the session", async () => {
  const { shop, session, engine } = world();
  const chat = session(shop.branch("old"));
  shop.branch("new").commit("Not the session's");
  shop.write({ "draft.txt": "" });
  const sections = await sectionsOf(await engine(), chat);
  expect(sections).toMatchObject({
    Branch: ["old · level with main · no remote branch"],
    "Uncommitted on new": ["draft.txt (untracked)"],
  });
  expect(sections).not.toHaveProperty("Unpushed");
});

test("follows a branch from pushed to merged to gone", async () => {
  const { shop, session, engine } = world();
  const sha = shop.branch("fix").commit("Fix it").slice(0, 7);
  const chat = session(shop.push()).commit(sha);
  const opened = await engine();
  const now = async () => (await sectionsOf(opened, chat)).Branch[0];
  expect(await now()).toBe("fix · 1 ahead of main · level with origin/fix");
  shop.switch("main").git("branch", "-D", "fix");
  expect(await now()).toBe("fix · 1 ahead of main · only at origin/fix");
  shop.switch("fix").switch("main").merge("fix").deleteRemoteBranch("fix");
  expect(await now()).toBe("fix · merged into main · remote branch gone");
  shop.git("branch", "-d", "fix");
  expect(await sectionsOf(opened, chat)).toMatchObject({
    Branch: ["fix · merged into main · branch gone"],
    "Commits made": [`Fix it (${sha}, in main)`],
  });
});

test("a branch that was thrown away is gone, not merged, and a commit that git lacks keeps its recorded subject", async () => {
  const { shop, session, engine } = world();
  const sha = shop.branch("try").commit("Try it").slice(0, 7);
  const chat = session().commit("abc1234").commit(sha);
  shop.switch("main").git("branch", "-D", "try");
  expect(await sectionsOf(await engine(), chat)).toMatchObject({
    Branch: ["try · branch gone"],
    "Commits made": [`Try it (${sha})`, "Save the work (abc1234, known only from the transcript)"],
  });
});

test("a merge commit names the pull request of a deleted branch, ahead of one that was only linked, without gh", async () => {
  const { shop, session, engine } = world();
  shop.hostedAt("acme/shop").branch("fix").commit("Fix it");
  const chat = session().bash("gh pr edit 162", "https://github.com/acme/shop/pull/162");
  shop.branch("fix-more").commit("More");
  shop.switch("main").git("merge", "--no-ff", "-m", "Merge pull request #174 from acme/fix", "fix");
  shop.git("merge", "--no-ff", "-m", "Merge pull request #175 from acme/fix-more", "fix-more");
  shop.git("branch", "-D", "fix");
  expect(await sectionsOf(await engine(), chat)).toMatchObject({
    Branch: ["fix · merged into main · branch gone"],
    "Pull request": [
      "#174 merged · https://github.com/acme/shop/pull/174",
      "#162 · only linked by the session · https://github.com/acme/shop/pull/162",
    ],
  });
});

test("after a squash merge, the pull request shows that nothing is left to push, until there is a new commit", async () => {
  const { home, shop, session, engine } = world({ lookups: true });
  const head = shop.branch("fix").commit("Fix it");
  const chat = session(shop.push());
  shop.switch("main").merge("fix", { squash: true }).deleteRemoteBranch("fix").hostedAt("acme/shop");
  stubGh(home).pullRequests(shop.path, [{ number: 7, branch: "fix", state: "MERGED", head }]);
  const opened = await engine();
  const sections = await sectionsOf(opened, chat);
  expect([sections.Branch, sections.Unpushed]).toEqual([["fix · merged as #7 · remote branch gone"], undefined]);
  shop.switch("fix").commit("Later");
  expect((await sectionsOf(opened, chat)).Unpushed[0]).toMatch(/^Later/);
});

test("the branch of a removed worktree is read from the main checkout, and one that moved is found", async () => {
  const { shop, session, engine } = world();
  const tree = shop.worktree("fix");
  tree.commit("Fix it");
  const chat = session(tree);
  const opened = await engine();
  fs.rmSync(tree.path, { recursive: true });
  shop.git("worktree", "prune");
  shop.switch("fix");
  expect(await sectionsOf(opened, chat)).toMatchObject({
    Branch: [`fix · 1 ahead of main · no remote branch · checked out in ${shop.path}`],
    Unpushed: [expect.stringContaining("Fix it")],
    Checkout: [expect.stringContaining("no longer exists")],
  });
});

test("with several pull requests, the created one and the branch's come first, and opening offers a choice", async () => {
  const { home, shop, session, engine } = world({ lookups: true });
  shop.hostedAt("acme/shop").branch("fix");
  const url = (number) => `https://github.com/acme/shop/pull/${number}`;
  const chat = session().bash("gh pr create --head docs", url(8)).bash("gh pr edit 5", url(5));
  const pulls = Object.entries({ 5: "theirs", 7: "fix", 8: "docs" });
  stubGh(home).pullRequests(
    shop.path,
    pulls.map(([number, branch]) => ({ number: Number(number), branch })),
  );
  const opened = await engine();
  expect((await opened.session({ id: chat.id })).pullRequest).toEqual({ number: 8, url: url(8) });
  const { choices } = await opened.perform({ type: "open-pull-request", ...on(chat) });
  expect(choices.map(({ title }) => title)).toEqual([
    "#8 open, no checks · Work on docs",
    "#7 open, no checks · Work on fix",
    "#5 open, no checks · only linked by the session · Work on theirs",
  ]);
  expect(await opened.perform(choices[1].request)).toEqual({ kind: "open-url", url: url(7) });
});
