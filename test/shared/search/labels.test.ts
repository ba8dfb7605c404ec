import fc from "fast-check";
import { FoldedText } from "../../../shared/src/search/matching/folded-text";
import { termsOfPiece } from "../../../shared/src/search/matching/terms";
import { claudeSession } from "../../support/claude";
import { history, marked } from "./searching";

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

test("the parts of an identifier may be apart in one label, but not in two", async () => {
  const h = await history((home) => ({
    one: titled(home, "A policy for each retry"),
    two: claudeSession(home, { branch: "policy" }).prompt("Hello").title("Each retry"),
  }));
  expect(await h.found("retryPolicy ")).toEqual(["one"]);
});

test("titles match just where their highlights say that they do", async () => {
  const words =
    "retry Retries getRetryPolicy policy ENT-95 ENT-950 #186 src/api/a.ts Straße café 翻訳する HTTPServer x42";
  const word = fc.constantFrom(...words.split(" "));
  const title = fc.array(fc.tuple(word, fc.constantFrom(" ", " ", ": ", "_", "(")), { minLength: 1, maxLength: 4 });
  const titles = fc.sample(title, { seed: 1, numRuns: 80 }).map((parts) => parts.flat().join(""));
  const h = await history((home) => titles.map((text) => claudeSession(home, { cwd: "/q" }).prompt("q").title(text)));
  const starts = words.split(" ").flatMap((each) => [3, 5, 20].map((length) => each.slice(0, length)));
  for (const typed of new Set([...starts, "server", "retryPolicy", "api/a", "strasse", "翻訳"])) {
    const terms = termsOfPiece(typed, true, {});
    const holds = (text) => terms.every((term) => term.find(new FoldedText(text), "chat", 1).length > 0);
    const expected = Object.keys(titles).filter((at) => holds(titles[at]));
    expect([typed, await h.found(typed, { match: "all", limit: 0 })]).toEqual([typed, expected.sort()]);
  }
});

describe("a row without a hit says what matched", () => {
  let h;
  beforeAll(async () => {
    h = await history((home) => ({
      one: claudeSession(home, { cwd: `${home.home}/pantry`, branch: "team/fix-refunds" })
        .title("Ledger totals")
        .prompt("Look at PR 186, on https://example.com")
        .commit("ecc692f")
        .pullRequest(42),
    }));
    await h.mark("one", { addTags: ["later", "urgent"] });
  });
  const rowFor = async (query) => (await h.search(query)).sessions[0];

  test.each([
    ["#186", "Pull request", "#186", "#186"],
    ["ecc692f0123", "Commit", "ecc692f0123", "ecc692f0123"],
    ["urgent", "Tag", "later, urgent", "urgent"],
    ["refund ", "Branch", "team/fix-refunds", "refunds"],
    ["refnuds ", "Branch", "team/fix-refunds", "refunds"],
    ['"fix-ref"', "Branch", "team/fix-refunds", "fix-ref"],
    ["pantry", "Project", "pantry", "pantry"],
    ["pantry ledger refunds", "Branch", "team/fix-refunds", "refunds"],
  ])("%s: %s", async (query, label, snippet, match) => {
    const { foundBy, hit } = await rowFor(query);
    expect([foundBy.label, foundBy.snippet, marked(foundBy), hit]).toEqual([label, snippet, [match], undefined]);
  });

  test("a session's id", async () => {
    const snippet = h.sessions.one.id.slice(0, 13);
    expect((await rowFor(snippet)).foundBy).toMatchObject({ label: "Session id", snippet });
  });

  test("an address of which a message has only a part", async () => {
    const row = await rowFor("https://github.com/example/app/pull/42/files");
    expect([row.foundBy.label, row.hit, row.missing]).toEqual(["Pull request", undefined, undefined]);
  });

  test.each(["ecc692f", "ledger", "refunds look"])("but not for %s, which a hit or the title shows", async (query) => {
    expect(await rowFor(query)).not.toHaveProperty("foundBy");
  });
});
