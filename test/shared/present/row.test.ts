import { describeTag, rowFacts, sharedFacts, shortBranch } from "@leftoff/shared";

const row = (more = {}) => ({
  project: "shop",
  agentName: "Codex",
  branch: "main",
  lastActiveAt: new Date().toISOString(),
  ...more,
});
const factsOf = (rows) => rows.map((each) => rowFacts(each, sharedFacts(rows)));

test("the project and the agent are left out when every row has the same, and the date and branch never are", () => {
  expect(factsOf([row(), row()])).toEqual(Array(2).fill({ when: "just now", branch: "main" }));
  expect(factsOf([row(), row({ project: "api" })])).toEqual([
    { when: "just now", branch: "main", project: "shop" },
    { when: "just now", branch: "main", project: "api" },
  ]);
  expect(factsOf([row(), row({ agentName: "pi" })]).map(({ agent }) => agent)).toEqual(["Codex", "pi"]);
  expect(sharedFacts([])).toEqual({});
});

test("a near match says what it lacks, and is dated by its hit", () => {
  const facts = rowFacts(row({ missing: ["chocolatey"], shownAt: "2020-03-04T12:00" }));
  expect(facts).toMatchObject({ missing: "without: chocolatey", when: "Mar 4, 2020", project: "shop" });
});

test.each([
  [["one", "two", "three", "four"], "one, two, three, four"],
  [["refs/heads/main", "home/app/src/repo.go", "412"], "refs/heads/main +2"],
  [["home/app/src/storage/repo.go", "412"], "home/app/src/storage/re… +1"],
])("a row has room for some of %j", (missing, shown) => {
  expect(rowFacts(row({ missing })).missing).toBe(`without: ${shown}`);
});

test.each([
  ["fix/retry", "fix/retry"],
  ["feature/ENT-95/retry", "…/retry"],
  ["feature/retry-limits", "retry-limits"],
  ["feature/retry-limit-for-hooks", "retry-limit…"],
  ["🙂".repeat(13), `${"🙂".repeat(11)}…`],
])("the branch %s is shown in 12 characters as %s", (branch, shown) => {
  expect(shortBranch(branch, 12)).toBe(shown);
});

test("a tag with a space is shown in the form that filters", () => {
  expect(["bug", "needs review"].map(describeTag)).toEqual(["#bug", '#"needs review"']);
});
