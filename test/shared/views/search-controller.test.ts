import { SearchController } from "@leftoff/shared";
import { setImmediate as settle } from "node:timers/promises";

const READY = { sessions: 9, indexing: false, revision: "1" };

/** The test says when each search ends, which a real engine would not let it do. */
function start(maxRows?) {
  const calls = [];
  const search = (request, { signal }) =>
    new Promise((resolve, reject) => calls.push({ request, signal, resolve, reject }));
  const controller = new SearchController({ search }, () => {}, maxRows);
  const answer = (rows, rest = {}, call = calls.at(-1)) => {
    call.resolve({ sessions: Array(rows).fill({}), total: rows, counted: true, ...rest });
    return settle();
  };
  return { controller, calls, answer };
}

test("the newest question wins, even when an older one is answered later", async () => {
  const { controller, calls, answer } = start();
  controller.search({ query: "led" });
  const typedAhead = controller.answered().then(() => controller.state.request.query);
  controller.search({ query: "ledger" });
  await answer(2);
  await answer(7, {}, calls[0]);
  expect(calls[0].signal.aborted).toBe(true);
  expect(controller.state).toMatchObject({ result: { total: 2 }, isLoading: false });
  expect(await typedAhead).toBe("ledger");
});

test("rows come first, and their count follows a pause in the typing", async () => {
  jest.useFakeTimers({ doNotFake: ["setImmediate"] });
  const { controller, calls, answer } = start();
  controller.search({ query: "ledger" });
  await answer(50, { counted: false });
  expect(controller.state).toMatchObject({ isLoading: false, hasMore: true });
  jest.runOnlyPendingTimers();
  jest.useRealTimers();
  await answer(50, { total: 80 });
  expect(calls.map(({ request }) => request.quick)).toEqual([true, false]);
  expect(controller.state.result.total).toBe(80);
});

test("a screenful of rows comes first, and the rest of the page follows even when the count is known", async () => {
  jest.useFakeTimers({ doNotFake: ["setImmediate"] });
  const { controller, calls, answer } = start();
  controller.search({ query: "ledger" });
  await answer(20, { total: 30 });
  jest.runOnlyPendingTimers();
  await answer(30);
  jest.runOnlyPendingTimers();
  jest.useRealTimers();
  expect(calls.map(({ request }) => request.limit)).toEqual([20, 50]);
  expect(controller.state).toMatchObject({ hasMore: false, result: { sessions: { length: 30 } } });
});

test("the page grows to its limit, moves on, and starts over with another question", async () => {
  const { controller, calls, answer } = start(80);
  controller.search({ query: "" });
  await answer(50, { total: 90 });
  controller.loadMore();
  controller.loadMore();
  await answer(80, { total: 90 });
  controller.search({ query: "" });
  await answer(80, { total: 90 });
  controller.skipLoadedRows();
  await answer(10, { total: 90 });
  expect(controller.state.hasMore).toBe(false);
  controller.search({ query: "ledger" });
  expect(calls.map(({ request }) => `${request.offset}+${request.limit}`).join(" ")).toBe("0+50 0+80 0+80 80+50 0+20");
});

test("a changed index waits for the search under way, and is then searched once", async () => {
  const { controller, calls, answer } = start();
  controller.search({ query: "ledger" });
  for (const revision of ["1", "2", "3"]) controller.followIndex({ ...READY, revision });
  await answer(1);
  await answer(2);
  expect(calls.map(({ signal }) => signal.aborted)).toEqual([false, false]);
});

test("a partial search keeps its place when the index changes and when the page grows", async () => {
  const { controller, calls, answer } = start();
  controller.search({ query: "a+b", regex: true });
  await answer(3, { partial: true, continuation: "next" });
  controller.followIndex(READY);
  controller.keepSearching();
  await answer(50, { total: 60 });
  controller.loadMore();
  expect(calls.map(({ request }) => request.continuation)).toEqual([undefined, "next", "next"]);
});

test("an empty result is explained by the index that it saw", async () => {
  const { controller, answer } = start();
  const reasons = [];
  const note = () => reasons.push(controller.state.emptyBecause);
  controller.search({ query: "ledger" });
  await answer(0).then(note);
  controller.followIndex({ sessions: 0, indexing: true, revision: "0" });
  await answer(0).then(note);
  controller.followIndex(READY);
  note();
  await answer(0).then(note);
  controller.followIndex({ ...READY, sessions: 0, revision: "2" });
  await answer(0).then(note);
  expect(reasons).toEqual(["indexing", "indexing", "indexing", "no-match", "no-history"]);
});

test("an error drops the old result, and the next status tries again", async () => {
  const { controller, calls, answer } = start();
  controller.followIndex(READY);
  controller.search({ query: "ledger" });
  await answer(2);
  controller.reload();
  calls.at(-1).reject(new Error("Cannot read config.json"));
  await settle();
  expect(controller.state).toMatchObject({ result: undefined, error: { message: "Cannot read config.json" } });
  controller.followIndex(READY);
  await answer(2);
  expect(controller.state).toMatchObject({ result: { total: 2 }, error: undefined });
});
