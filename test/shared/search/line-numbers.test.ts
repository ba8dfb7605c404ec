import { claudeSession } from "../../support/claude";
import { history } from "./searching";

const STYLES = {
  arrow: (number) => `${String(number).padStart(6)}→`,
  tab: (number) => `${number}\t`,
  padded: (number) => `${String(number).padStart(6)}\t`,
  zeros: (number) => `${String(number).padStart(5, "0")}| `,
  bar: (number) => `${number} | `,
  colon: (number) => `${number}: `,
};
const listing = (style, lineAt = () => "pass") =>
  Array.from({ length: 500 }, (_, at) => style(at + 1) + lineAt(at + 1)).join("\n");

let h;
beforeAll(async () => {
  h = await history((home) => {
    const prints = (output) => claudeSession(home).prompt("Hello").bash("show", output);
    return {
      ...Object.fromEntries(Object.entries(STYLES).map(([name, style]) => [name, prints(listing(style))])),
      status: prints(listing(STYLES.arrow, (number) => (number === 480 ? "if status == 429: back_off()" : "pass"))),
      pulls: prints("431\tFix the build\n429\tAdd a cache\n428\tDrop a flag"),
      pasted: claudeSession(home).prompt("What is wrong here?\n428→a\n429→b"),
    };
  });
});

test("a number is not found in the line numbers of a tool's listing, in any style", async () => {
  expect(await h.found("429 ")).toEqual(["pasted", "pulls", "status"]);
  expect(await h.found("42")).toEqual(["pasted", "pulls", "status"]);
  expect(await h.found("hello not:429", { match: "all" })).toContain("arrow");
});

test("the snippet shows the number where it is a word", async () => {
  const { hit } = (await h.search("429 ")).sessions.find(({ id }) => id === h.sessions.status.id);
  expect(hit.ranges.map(([start, end]) => hit.snippet.slice(start - 3, end + 1))).toEqual(["== 429:"]);
});

test("a phrase, a pattern and a switch still see them", async () => {
  expect(await h.found('"429→pass 430→pass"')).toEqual(["arrow", "status"]);
  expect(await h.found('"pass 429 pass"')).toEqual(["padded", "tab"]);
  expect(await h.found('"pass 42"')).toEqual(["arrow", "bar", "colon", "padded", "status", "tab"]);
  expect(await h.found('"pass 400"')).toEqual(await h.found('"pass 42"'));
  expect(await h.found("429 \\| pa", { regex: true })).toEqual(["bar"]);
  expect(await h.found("0429\\|", { regex: true })).toEqual(["zeros"]);
  expect(await h.found("499", { wholeWord: true })).toEqual(["arrow", "bar", "colon", "padded", "status", "tab"]);
});
