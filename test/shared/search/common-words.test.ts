import { claudeSession } from "../../support/claude";
import { hoursAgo } from "../../support/transcript";
import { history } from "./searching";

const SESSIONS = 200;

let h;
beforeAll(async () => {
  h = await history((home) => {
    const sessions = {};
    for (let at = 0; at < SESSIONS; at++) {
      const session = (sessions[`s${at}`] = claudeSession(home, { at: hoursAgo(2 * at + 5) }).prompt("Hi"));
      if (at % 40 === 9) session.title(`Thermal audit ${at}`);
      if (at === 6) session.answer("a quokka thermostat").answer("a quokka therapy");
      // Every fifth session lacks the words, and the oldest have the most. In all they pass the limit for common words.
      for (let count = at % 5 ? 95 + at : 0; count > 0; count--) session.answer("the thermal answer");
    }
    // Its last prompt makes it the newest session, and its parent is among the oldest.
    const fork = sessions.s198.fork({ at: hoursAgo(1) }).prompt("More");
    return { ...sessions, fork };
  });
  await h.mark("s1", { archived: true });
  await h.mark("s12", { pinned: true });
}, 120_000);

test("a word that is everywhere ranks by title, pin and time, and not by its hits", async () => {
  expect(await h.ranked("the", { limit: 9 })).toEqual(["s9", "s49", "s89", "s129", "s169", "s12", "s2", "s3", "s4"]);
  expect(await h.ranked("", { limit: 2 })).toEqual(["s12", "fork"]);
});

test.each(["th", "the ", "the a", "thermal", "answer ther"])(
  "a keystroke on %j looks at few sessions, and gives the rows of the whole search",
  async (query) => {
    for (const offset of [0, 6]) {
      const [quick, whole] = [
        await h.search(query, { limit: 6, offset, quick: true }),
        await h.search(query, { limit: 6, offset }),
      ];
      expect(quick.sessions).toEqual(whole.sessions);
      expect([quick.counted, quick.total < SESSIONS / 4, whole.total]).toEqual([false, true, 159]);
    }
  },
);

test("a rare word with a long prefix that is everywhere finds no other word of the same first letters", async () => {
  expect((await h.search("quokka ther", { match: "all" })).sessions).toMatchObject([{ hitCount: 2 }]);
  expect((await h.search("quokka therm", { match: "all" })).sessions).toMatchObject([{ hitCount: 1 }]);
});

test("a word that most sessions have makes no near match by itself", async () => {
  expect(await h.found("hi quokka")).toEqual(["s6"]);
  expect(await h.search("hi zzyzx")).toMatchObject({ total: 0 });
});

test("beside a wrong word, it still finds the few sessions that have it in their titles", async () => {
  expect(await h.ranked("thermal zzyzx")).toEqual(["s9", "s49", "s89", "s129", "s169"]);
  expect((await h.search("thermal zzyzx")).sessions[0].missing).toEqual(["zzyzx"]);
  expect(await h.search("thermal zzyzx qwfpg")).toMatchObject({ total: 0 });
});

test("a word is counted in hundreds of sessions without their messages, and the page still has its hits", async () => {
  const many = await history((home) => {
    const sessions = {};
    for (let at = 0; at < 450; at++) {
      const session = (sessions[`s${at}`] = claudeSession(home, { at: hoursAgo(at + 5) }).prompt("Hi"));
      if (at % 3 === 1) session.bash("cat a", "a walrus").bash("cat b", at % 2 ? "a walrus tusk" : "no walrus");
      if (at % 3 === 2) session.bash("cat c", at % 2 ? "a walrus tusk" : "a seal");
    }
    sessions.s3.at(Date.now()).bash("cat d", "a late walrus");
    // So many in the conversation that the tool text is not read whole.
    for (let count = 0; count < 4000; count++) sessions.s0.answer("walrus");
    return sessions;
  });
  const page = await many.search("walrus ", { limit: 3 });
  expect(page.total).toBe(2 + 150 + 75);
  expect(page.sessions.map(({ hitCount, hit }) => [hitCount, hit.snippet])).toEqual([
    [4000, "walrus"],
    [1, "a late walrus"],
    [2, expect.stringContaining("walrus")],
  ]);
  expect(await many.search("walrus not:tusk")).toMatchObject({ total: 2 + 150 });
  expect(await many.search("walrus from:you")).toMatchObject({ total: 0 });
  expect(await many.search("walrus until:1h")).toMatchObject({ total: 1 + 150 + 75 });
}, 120_000);
