import { checkContext } from "../../vscode/src/status/context-alarm";

const MINUTE = 60_000;

function session(percent, { id = "a", compactions = 0, windowIsGuess = false } = {}) {
  return { agent: "claude", id, compactions, contextPercent: percent, context: { percent, windowIsGuess } };
}

function alarm() {
  let state = { warned: {}, warnedAtMs: [] };
  return (sessions, minute) => {
    const checked = checkContext(sessions, JSON.parse(JSON.stringify(state)), minute * MINUTE);
    state = checked.state;
    return checked.due;
  };
}

/** The fills that are warned about, with the readings an hour apart. */
function warnings(...readings) {
  const check = alarm();
  return readings
    .flatMap((reading, hour) => check([typeof reading === "number" ? session(reading) : reading], hour * 60))
    .map((warned) => warned.contextPercent);
}

test("warns once at 80% and once at 90%", () => {
  expect(warnings(79, 80, 85, 89, 90, 95, 99)).toEqual([80, 90]);
});

test("a jump past both marks is one warning", () => {
  expect(warnings(50, 93, 94)).toEqual([93]);
});

test("a small dip does not re-arm, and a fall of 10 points does", () => {
  expect(warnings(82, 75, 83)).toEqual([82]);
  expect(warnings(82, 72, 83)).toEqual([82, 83]);
});

test("falling from 90% to 80% re-arms 90% without a warning on the way down", () => {
  expect(warnings(81, 92, 82, 85, 91)).toEqual([81, 92, 91]);
});

test("a compaction re-arms", () => {
  expect(warnings(82, session(78, { compactions: 1 }), session(81, { compactions: 1 }))).toEqual([82, 81]);
});

test("a guessed window warns only at 90%", () => {
  expect(warnings(...[80, 89, 90, 95].map((percent) => session(percent, { windowIsGuess: true })))).toEqual([90]);
});

test("three warnings in ten minutes, fullest first, and the rest afterwards", () => {
  const check = alarm();
  const sessions = [81, 95, 85, 91].map((percent) => session(percent, { id: String(percent) }));
  const idsAt = (minute) => check(sessions, minute).map(({ id }) => id);
  expect([idsAt(0), idsAt(9), idsAt(10), idsAt(30)]).toEqual([["95", "91", "85"], [], ["81"], []]);
});
