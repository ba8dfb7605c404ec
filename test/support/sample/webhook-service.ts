import { claudeSession } from "../claude";
import { codexSession } from "../codex";
import { createRepository } from "../git";
import { daysAgo, hoursAgo, minutesAgo } from "../transcript";
import { type Place, workIn } from "./work";

const FILES = {
  "README.md": "# webhook-service\n\nDelivers order events to customers' endpoints.\n",
  "src/retry.ts": "export function nextDelay(attempt: number): number {\n  return 1000 * attempt;\n}\n",
  "src/verify.ts":
    'import { createHmac } from "node:crypto";\n\nexport function verify(body: string, signature: string, secret: string) {\n  const expected = createHmac("sha256", secret).update(body).digest("hex");\n  return expected === signature;\n}\n',
  "src/worker.ts": "export const CONCURRENCY = 4;\nexport const MAX_ATTEMPTS = 8;\n",
};

/** A pull request with a failing check, a worktree with uncommitted work, a fork, and a session that waits. */
export function webhookService({ home, folder: cwd, gh }: Place) {
  const repository = createRepository(cwd, { files: FILES, at: daysAgo(40) }).hostedAt("acme/webhook-service");

  const receipts = claudeSession(home, { cwd, at: daysAgo(9) })
    .aiTitle("Where to store delivery receipts")
    .prompt("Should delivery receipts go in Postgres or Redis? Support needs to look them up for three months.")
    .answer(
      "Postgres. Support will filter by customer and date, and three months of receipts is too much to hold in memory. Partition the table by month, so that expiry is one `DROP TABLE`.",
    );
  const streams = receipts
    .fork({ at: daysAgo(8) })
    .title("Receipts in Redis Streams")
    .prompt("Suppose we did use Redis. What would that look like?")
    .answer(
      "One stream per customer, trimmed by age. Writes are cheap, but every filter that support wants needs an index of its own.",
    );
  receipts
    .prompt("Which index does the support page need?")
    .answer("`(customer_id, delivered_at DESC)`, on each partition.");

  const timeouts = codexSession(home, { cwd, at: daysAgo(19) })
    .title("Socket hang-ups under load")
    .prompt("Deliveries fail in bursts with `Error: read ECONNRESET`, only under load. Any idea?")
    .bash("grep -c ECONNRESET logs/worker.log", "1284")
    .thinking("The bursts follow five idle seconds, which is when the receiver closes kept-alive sockets.")
    .answer(
      "We reuse sockets that the receiver has already closed. Its keep-alive timeout is 5 s and ours is 30 s; set ours to 4 s and the resets stop.",
    );

  const worktree = repository.worktree("feat/dead-letter-queue", `${cwd}-dead-letter`);
  const deadLetters = claudeSession(home, { cwd: worktree.path, branch: "feat/dead-letter-queue", at: hoursAgo(27) })
    .aiTitle("Dead-letter queue for exhausted deliveries")
    .prompt(
      "When a delivery runs out of retries it just vanishes. Keep those in a dead-letter queue that we can replay.",
    );
  const queue = workIn(worktree, deadLetters);
  queue.read("src/worker.ts");
  queue.write(
    "src/dead-letter.ts",
    "export const deadLetters: Delivery[] = [];\n\nexport function bury(delivery: Delivery) {\n  deadLetters.push(delivery);\n}\n",
  );
  queue.edit(
    "src/worker.ts",
    "export const MAX_ATTEMPTS = 8;",
    "export const MAX_ATTEMPTS = 8;\nexport const onExhausted = bury;",
  );
  deadLetters
    .todos({ "Keep exhausted deliveries": true, "Add a replay command": false, "Alert when the queue grows": false })
    .usage({ input: 12, output: 940, cacheRead: 46_000, cacheWrite: 3100 })
    .answer(
      "Exhausted deliveries now land in `deadLetters`. The replay command and the alert are still to do, and nothing is committed yet.",
    );

  repository.branch("feat/retry-backoff");
  const retry = claudeSession(home, { cwd, branch: "feat/retry-backoff", at: hoursAgo(3) })
    .aiTitle("Exponential backoff for webhook retries")
    .usage({ input: 9, output: 610, cacheRead: 31_000, cacheWrite: 2400 })
    .prompt(
      "When a customer's endpoint is down, our retries make it worse. Use exponential backoff with jitter, five minutes at most.",
    )
    .thinking("The delay grows linearly, and every failed delivery comes back at the same moment.");
  const backoff = workIn(repository, retry);
  backoff.read("src/retry.ts");
  backoff.edit(
    "src/retry.ts",
    "  return 1000 * attempt;",
    "  const ceiling = Math.min(1000 * 2 ** attempt, 300_000);\n  return Math.random() * ceiling;",
  );
  backoff.write(
    "test/retry.test.ts",
    'test("never waits more than five minutes", () => {\n  expect(nextDelay(30)).toBeLessThan(300_000);\n});\n',
  );
  retry
    .bash("npm test", "ReferenceError: nextDelay is not defined\n    at test/retry.test.ts:2:3", { failed: true })
    .answer("The test lacks its import.");
  backoff.edit("test/retry.test.ts", 'test("never', 'import { nextDelay } from "../src/retry";\n\ntest("never');
  retry
    .bash("npm test", "PASS test/retry.test.ts\nTests: 14 passed, 14 total")
    .answer(
      "`nextDelay` now doubles its ceiling on each attempt, up to five minutes, and picks a random delay below it:\n\n```ts\nconst ceiling = Math.min(1000 * 2 ** attempt, 300_000);\nreturn Math.random() * ceiling;\n```\n\nThe jitter keeps a thousand failed deliveries from coming back at once.",
    )
    .at(hoursAgo(2))
    .prompt("Good. Open a pull request.");
  backoff.commit("Back off exponentially between retries");
  backoff.push();
  retry.pullRequest(42, "acme/webhook-service").answer("Pull request #42 is open.");
  const checks = ["SUCCESS", "SUCCESS", "FAILURE", "SUCCESS"];
  const title = "Back off exponentially between retries";
  gh.pullRequests(cwd, [{ number: 42, title, branch: "feat/retry-backoff", head: repository.head(), checks }]);

  const signatures = claudeSession(home, { cwd, branch: "feat/retry-backoff", at: minutesAgo(12) })
    .aiTitle("Audit webhook signature checks")
    .prompt("A customer's security review asks whether our signature check is safe from timing attacks. Is it?")
    .subagent("Explore", "Find every comparison of an HMAC signature", (explore) => {
      workIn(repository, explore).read("src/verify.ts");
      explore.answer("There is one, at src/verify.ts:5. It uses `===`, which returns at the first differing byte.");
    })
    .answer(
      "No: `verify` compares with `===`, which leaks how much of a guess was right. May I switch it to `timingSafeEqual`?",
    );

  return {
    repositories: { webhooks: repository, deadLetterWorktree: worktree },
    sessions: { receipts, streams, timeouts, deadLetters, retry, signatures },
  };
}
