import fc from "fast-check";
import { claudeSession } from "../../support/claude";
import { codexSession } from "../../support/codex";
import { history } from "./searching";

const seed = Number(process.env.LEFTOFF_SEED ?? 20_261);
const WORDS = "the then them cart chart art retry entry café Cafe try a at data Database base 42 x42".split(" ");
const word = fc.constantFrom(...WORDS);
const sentence = fc
  .array(fc.tuple(word, fc.constantFrom(" ", " ", ", ", "-", "\n")), { minLength: 1, maxLength: 6 })
  .map((parts) => parts.flat().join(""));
const message = fc.record({ text: sentence, inTool: fc.boolean() });
const transcripts = fc.sample(fc.array(message, { minLength: 1, maxLength: 6 }), { seed, numRuns: 30 });

let h;
beforeAll(async () => {
  h = await history((home) =>
    Object.fromEntries(
      transcripts.map((messages, at) => {
        const session = (at % 3 ? claudeSession : codexSession)(home, { cwd: "/zzz", branch: "zzz" }).prompt("zzz");
        for (const { text, inTool } of messages) session[inTool ? "thinking" : "answer"](text);
        return [at, session];
      }),
    ),
  );
});

const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
const wordsIn = (text) => text.split(/[^\p{L}\p{N}]+/u);

/** Compares hit counts with those of a scan that knows nothing of the index. */
async function expectSameAsScan(query, options, matches, hitsIn = (messages) => messages.filter(matches)) {
  const result = await h.search(query, { ...options, limit: 0 });
  const expected = transcripts.map((messages) => hitsIn(messages).length || undefined);
  expect(result.partial).toBeUndefined();
  const counts = new Map(result.corrected ? [] : result.sessions.map((row) => [row.id, row.hitCount]));
  expect(transcripts.map((_, at) => counts.get(h.sessions[at].id))).toEqual(expected);
}

test("words agree with a plain scan", () =>
  fc.assert(
    fc.asyncProperty(
      fc.array(word, { maxLength: 2 }),
      word,
      fc.nat(),
      fc.boolean(),
      async (whole, last, cut, matchCase) => {
        const prefix = last.slice(0, 2 + (cut % 7)).padEnd(2, "t");
        const same = matchCase ? (text) => text : plain;
        const tests = [
          ...whole.map((each) => (other) => other === same(each)),
          (other) => other.startsWith(same(prefix)),
        ];
        const holdsAll = (text) => tests.every((test) => wordsIn(same(text)).some(test));
        const matches = ({ text }) => holdsAll(text);
        const hitsIn = (messages) => {
          const chat = messages.filter(({ inTool }) => !inTool);
          const isSpread = !chat.some(matches) && holdsAll(chat.map(({ text }) => text).join(" "));
          const holdsOne = ({ text, inTool }) => !inTool && tests.some((test) => wordsIn(same(text)).some(test));
          return messages.filter((each) => matches(each) || (isSpread && holdsOne(each)));
        };
        await expectSameAsScan([...whole, prefix].join(" "), { matchCase }, matches, hitsIn);
      },
    ),
    { seed, numRuns: 150 },
  ));

test("phrases agree with a plain scan", () =>
  fc.assert(
    fc.asyncProperty(
      fc.constantFrom(...transcripts.flat()),
      fc.nat(20),
      fc.nat(12),
      async ({ text }, start, length) => {
        const flat = (each) => plain(each).replace(/\s+/g, " ");
        const phrase = flat(text)
          .slice(start, start + 2 + length)
          .trim();
        fc.pre(/^\w/.test(phrase));
        const atWordStart = new RegExp(`(?<![a-z0-9])${phrase}`);
        await expectSameAsScan(phrase, { exact: true }, (each) =>
          each.inTool ? atWordStart.test(flat(each.text)) : flat(each.text).includes(phrase),
        );
      },
    ),
    { seed, numRuns: 150 },
  ));

test("patterns agree with a plain scan", () => {
  const atom = fc.oneof(
    word,
    word.map((each) => each.slice(1)),
    fc.constantFrom(".", "\\s", "\\b", " ", "\\w+", "-", "[a-e]", "^", "t?", "(the|art)", "(base)*", "|ntr"),
  );
  return fc.assert(
    fc.asyncProperty(word, fc.array(atom, { maxLength: 3 }), async (first, atoms) => {
      const source = `(?!z)${first.slice(-4)}${atoms.join("")}`;
      await expectSameAsScan(source, { regex: true }, ({ text }) => new RegExp(source, "im").test(text));
    }),
    { seed, numRuns: 150 },
  );
});

test("any query gives well-formed rows or a clear message", () => {
  const syntax = fc.constantFrom(
    ..."\" “ - # * ( ) : ^ \\ ' % _ AND OR NOT NEAR( not: is: file: cmd: in: since: last:2 tag: \0 \ud83d \u0301 İ ﬁ 設 _u".split(
      " ",
    ),
    " ",
    " ",
  );
  const query = fc
    .array(fc.oneof(syntax, word, fc.string({ unit: "binary", maxLength: 4 })), { maxLength: 10 })
    .map((parts) => parts.join(""));
  const switches = fc.record(
    { exact: fc.boolean(), regex: fc.boolean(), matchCase: fc.boolean(), wholeWord: fc.boolean() },
    { requiredKeys: [] },
  );
  return fc.assert(
    fc.asyncProperty(query, switches, async (text, options) => {
      const result = await h
        .search(text, options)
        .catch((error) => (error.name === "LeftoffError" ? { sessions: [] } : Promise.reject(error)));
      for (const { hit } of result.sessions.filter((row) => row.hit)) {
        expect(hit.snippet.isWellFormed()).toBe(true);
        expect(hit.ranges.flat()).toEqual(
          hit.ranges
            .flat()
            .filter((index) => index <= hit.snippet.length)
            .sort((a, b) => a - b),
        );
      }
    }),
    { seed, numRuns: 1000 },
  );
});
