import { setTimeout as sleep } from "node:timers/promises";
import { Database } from "../../../shared/src/base/sqlite";
import { claudeSession } from "../../support/claude";
import { history } from "./searching";

/** The list is showing, and `lookups` gives what FTS5 has been asked since. */
async function listed() {
  const world = await history((home) => ({
    newest: claudeSession(home).prompt("Mend the retry policy").answer("Mended."),
  }));
  const statements = jest.spyOn(Database.prototype, "all");
  await world.search("", { quick: true });
  const lookups = () => statements.mock.calls.filter(([sql]) => sql.includes("chat(?)")).join("\n");
  return { ...world, lookups };
}

afterEach(() => jest.restoreAllMocks());

test("keystrokes are rehearsed while the list shows, and are not remembered as searches", async () => {
  const { engine, lookups, found } = await listed();
  while (!lookups().includes('"mend the"')) await sleep(10);
  expect(await engine.recentSearches()).toEqual([]);
  expect(await found("retry")).toEqual(["newest"]);
});

test("a real keystroke ends the rehearsal", async () => {
  const { lookups, found } = await listed();
  expect(await found("retry")).toEqual(["newest"]);
  await sleep(200);
  expect(lookups()).toContain("retry");
  expect(lookups()).not.toContain('"mend');
});
