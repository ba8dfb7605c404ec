import { indexedEngine } from "../../support/engine";
import { buildSample } from "../../support/sample";
import { scratchHome } from "../../support/scratch";

let engine, sessions;
beforeAll(async () => {
  const scratch = scratchHome();
  ({ sessions } = buildSample(scratch));
  engine = await indexedEngine(scratch);
});
const session = (name) => engine.session({ id: sessions[name].id });

test("the sample history is read whole", async () => {
  expect(await engine.status()).toMatchObject({ sessions: 15, skippedLines: 0, skippedFiles: 0 });
});

test("the sample history shows each state that a session can be in", async () => {
  expect(await session("retry")).toMatchObject({ pullRequest: { number: 42 }, branch: "feat/retry-backoff" });
  expect(await session("signatures")).toMatchObject({ live: "waiting", subagentCount: 1 });
  expect(await session("invoicePdf")).toMatchObject({ live: "running" });
  expect(await session("streams")).toMatchObject({ parentId: sessions.receipts.id });
  expect(await session("deadLetters")).toMatchObject({ project: "webhook-service" });
  expect((await session("ledger")).contextPercent).toBeGreaterThan(80);
});

test("the sample history has work in each band", async () => {
  const { items } = await engine.openWork({});
  expect(items.map(({ band }) => band)).toEqual(
    expect.arrayContaining(["needs-you", "to-finish", "waiting", "ready-to-tidy"]),
  );
});
