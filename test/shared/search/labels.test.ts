import { claudeSession } from "../../support/claude";
import { history } from "./searching";

const titled = (home, title) => claudeSession(home).prompt("Hello").title(title);

test.each([3, 70])("a word in %i titles is found in each of its forms and places", async (count) => {
  const titles = ["Retry the upload", "Fix getRetryPolicy", "Two RETRIES at most"];
  const h = await history((home) => ({
    ...Array.from({ length: count }, (_, at) => titled(home, titles[at % 3])),
    inside: titled(home, "Pretry nothing"),
  }));
  expect([(await h.search("retry ")).total, (await h.search("retr")).total]).toEqual([count, count]);
});

test.each([2, 70])("among %i sessions, letters that fold to several move no match to a neighbour", async (count) => {
  const h = await history((home) => ({
    ...Array.from({ length: count }, (_, at) => titled(home, `${"Straße ".repeat(at % 9)}quota`)),
    other: titled(home, "Große Straße"),
    branch: claudeSession(home, { branch: "fix/quota" }).prompt("Hello").title("First"),
    project: claudeSession(home, { cwd: `${home.home}/quota` })
      .prompt("Hello")
      .title("Second"),
  }));
  const found = (await h.search("quota ", { limit: 0 })).sessions.map(({ id }) => id);
  expect(found).toHaveLength(count + 2);
  expect(found.slice(-2)).toEqual([h.sessions.branch.id, h.sessions.project.id]);
  expect((await h.search("q")).total).toBe(count);
});

test("a title is found by a typo in any of its letters, and no longer once it is renamed", async () => {
  const h = await history((home) => ({ one: titled(home, "Kubernetes rollout"), other: titled(home, "Invoices") }));
  for (const typo of ["xubernetes ", "kuberxetes ", "kubernetex ", "kxbernetxs ", "rololut "])
    expect([typo, await h.found(typo)]).toEqual([typo, ["one"]]);
  await h.mark("one", { name: "Helm chart" });
  expect([await h.found("kubernetes "), await h.found("helm ")]).toEqual([[], ["one"]]);
});

test("the first letter of a word being typed does not count, unless every word is asked for", async () => {
  const h = await history((home) => ({ one: claudeSession(home).prompt("Why now") }));
  expect([await h.found("why z"), await h.found("why z", { match: "all" })]).toEqual([["one"], []]);
});
