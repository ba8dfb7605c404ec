import fc from "fast-check";
import { Database } from "../../../shared/src/base/sqlite";
import { hundredOf, tokensOf, withoutLineNumbers } from "../../../shared/src/base/words";
import { resetIndex } from "../../../shared/src/index/file";
import { createTokenizer } from "../../../shared/src/index/writing/tokenizer";
import { claudeSession } from "../../support/claude";
import { history } from "../search/searching";

const seed = Number(process.env.LEFTOFF_SEED ?? 20_261);
const awkward = [
  "\x1b[31m",
  "\0",
  "か\u3099",
  "retryPolicy",
  "Café",
  "設定",
  "𠮷",
  " ",
  "_",
  "a/b",
  "#1",
  "x".repeat(70),
];
const text = fc
  .array(fc.oneof(fc.constantFrom(...awkward), fc.string({ unit: "binary" }), fc.string()))
  .map((parts) => parts.join("").toWellFormed());

test("FTS5 keeps each token as it is given", async () => {
  const index = await Database.open(":memory:");
  resetIndex(index);
  fc.assert(
    fc.property(text.map(tokensOf), (tokens) => {
      index.run("INSERT INTO chat (chat) VALUES ('delete-all')");
      index.run("INSERT INTO chat (rowid, tokens) VALUES (1, ?)", tokens.join(" "));
      expect(new Set(index.column("SELECT term FROM chatWords"))).toEqual(new Set(tokens));
    }),
    { seed, numRuns: 1000 },
  );
  index.close();
});

describe("the indexer's tokenizer", () => {
  const tokenize = createTokenizer();
  const distinct = (tokens) => [...new Set(tokens.join(" ").split(" "))].filter(Boolean).sort();
  const textOf = (pieces) => fc.array(fc.constantFrom(...pieces), { size: "large" }).map((parts) => parts.join(""));
  const code = textOf([..."aAbB12#-_./\\ (é→設", "Http", "HTTP", "re", "x".repeat(39), "123456789"]);
  const listing = textOf([
    ..."\n→\t|: x1",
    "\n1→",
    "\n 2\t",
    "\n3 |",
    "\n04: ",
    "\n5|",
    "\n0005→",
    "\n199→",
    "\n200→",
    "\n201→",
    "\n2",
    "\nA3→",
    "\r",
  ]);
  const expectSameTokens = (each, isToolText) => {
    const words = isToolText ? withoutLineNumbers(each) : each;
    const lineNumbers = [...each.matchAll(/\d+/g)].filter(({ index }) => words[index] === " ");
    const wanted = [...tokensOf(words), ...lineNumbers.map(([digits]) => hundredOf(digits))];
    expect(distinct([tokenize(each, isToolText).tokens])).toEqual(distinct(wanted));
  };

  test("gives the tokens that queries ask for", () =>
    fc.assert(fc.property(fc.oneof(text, code, listing), fc.boolean(), expectSameTokens), { seed, numRuns: 5000 }));

  test("gives the same wherever a long text is cut into pieces", () => {
    const filler = fc.constantFrom("word ", "line\n", "x", "aB");
    const long = fc
      .tuple(filler, fc.integer({ min: 16_330, max: 16_400 }), fc.oneof(code, listing))
      .map(([unit, length, rest]) => unit.repeat(length).slice(0, length) + rest);
    fc.assert(fc.property(long, fc.boolean(), expectSameTokens), { seed, numRuns: 200 });
  });

  test("tells apart texts that differ only in punctuation, case or a line number", () => {
    const texts = ["a == b", "a != b", "A == b", "1→a\n2→b", "1→a\n3→b", "x".repeat(20_000), `${"x".repeat(19_999)}y`];
    expect(new Set(texts.map((each) => tokenize(each, true).checksum)).size).toBe(texts.length);
    expect(tokenize("a == b", true).checksum).toBe(tokenize("a == b", true).checksum);
  });
});

test("a colour code leaves no words of its own, and costs none", async () => {
  const h = await history((home) => ({
    one: claudeSession(home).prompt("Hi").bash("make", "build \x1b[31mfailed\x1b[0m"),
  }));
  expect([await h.found("failed "), await h.found("31m"), await h.found("0m")]).toEqual([["one"], [], []]);
});

test("tool text with very many distinct words loses none", async () => {
  const words = Array.from({ length: 200_000 }, (_, at) => `w${at.toString(36)}z`);
  const h = await history((home) => {
    const one = claudeSession(home).prompt("Hi");
    for (let at = 0; at < words.length; at += 50_000)
      one.bash("cat", `shared ${words.slice(at, at + 50_000).join(" ")}`);
    return { one };
  });
  const hitCount = async (query) => (await h.search(query)).sessions[0]?.hitCount;
  for (let at = 0; at < words.length; at += 9973) expect([at, await hitCount(`${words[at]} `)]).toEqual([at, 1]);
  expect(await hitCount("shared ")).toBe(4);
});

test("a first letter or two find the same tool text as the words that they start", async () => {
  const words = ["tab", "table", "taxi", "tea", "t", "uk", "étage", "etc"];
  const outputs = Array.from({ length: 300 }, (_, at) => words.filter((_, word) => ((at * 37) >> word) & 1));
  const h = await history((home) => {
    const one = claudeSession(home).prompt("Hi");
    for (const output of outputs) one.bash("ls", `row ${output.join(" ")}`);
    return { one };
  });
  for (const start of ["t", "ta", "te", "tab", "u", "uk", "e", "et"]) {
    const expected = outputs.filter((output) => output.some((word) => word.replace("é", "e").startsWith(start)));
    const { sessions } = await h.search(`in:outputs row ${start}`, { match: "all" });
    expect([start, sessions[0].hitCount]).toEqual([start, expected.length]);
  }
});

test("after many small refreshes every word is still found", async () => {
  const h = await history((home) => ({ a: claudeSession(home).prompt("Hi"), b: claudeSession(home).prompt("Hi") }));
  for (let round = 0; round < 30; round++) {
    h.sessions[round % 3 ? "a" : "b"].bash("make", `built target${round}x`);
    await h.refresh();
  }
  for (let round = 0; round < 30; round++) expect(await h.found(`target${round}x`)).toEqual([round % 3 ? "a" : "b"]);
  expect((await h.search("targ")).sessions.map(({ hitCount }) => hitCount)).toEqual([20, 10]);
});

test("a NUL and letters that are taken apart are mended, in tool text and in answers", async () => {
  const h = await history((home) => ({
    nul: claudeSession(home).prompt("Hi").answer("before\0after the quokka"),
    apart: claudeSession(home).prompt("Hi").bash("ls", "ガイド.txt".normalize("NFD")),
  }));
  expect((await h.search("quokka")).sessions[0].hit.snippet).toBe("before after the quokka");
  expect(await h.found("ガイド")).toEqual(["apart"]);
});
