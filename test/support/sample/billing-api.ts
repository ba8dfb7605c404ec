import { claudeSession } from "../claude";
import { codexSession } from "../codex";
import { createRepository } from "../git";
import { daysAgo, hoursAgo, minutesAgo } from "../transcript";
import { type Place, workIn } from "./work";

const FILES = {
  "README.md": "# billing-api\n\nInvoices and refunds. Amounts are whole cents.\n",
  "billing/tax.py": "def tax_for(cents: int, rate: Decimal) -> int:\n    return int(cents * rate)\n",
  Dockerfile: "FROM python:3.13\nCOPY . /app\nRUN pip install /app\n",
};

/** A merged worktree, an unpushed commit, a nearly full context, a scripted run and a running session. */
export function billingApi({ home, folder: cwd, gh }: Place) {
  const repository = createRepository(cwd, { files: FILES, at: daysAgo(60) }).hostedAt("acme/billing-api");

  const worktree = repository.worktree("chore/slim-image", `${cwd}-slim-image`);
  const image = codexSession(home, { cwd: worktree.path, branch: "chore/slim-image", at: daysAgo(5) })
    .title("Shrink the Docker image")
    .prompt("The Docker image is 1.1 GB and deploys crawl. Make it smaller.");
  const slim = workIn(worktree, image);
  slim.read("Dockerfile");
  slim.edit("Dockerfile", "FROM python:3.13", "FROM python:3.13-slim");
  image.bash("docker build -q -t billing . && docker images billing", "billing   latest   182MB");
  slim.commit("Build on the slim Python image");
  slim.push();
  image
    .pullRequest(118, "acme/billing-api")
    .answer("The slim base image brings it down to 182 MB. Pull request #118 is open.");
  repository.merge("chore/slim-image");
  const title = "Build on the slim Python image";
  gh.pullRequests(cwd, [{ number: 118, title, branch: "chore/slim-image", state: "MERGED", head: worktree.head() }]);

  const ledger = claudeSession(home, { cwd, at: daysAgo(3) })
    .aiTitle("Plan the ledger migration to Postgres")
    .usage({ input: 14, output: 2200, cacheRead: 88_000, cacheWrite: 9000 })
    .prompt("Plan moving the ledger from MySQL to Postgres with no downtime.")
    .bash("mysql billing -e 'SELECT count(*) FROM ledger_entries'", "48211907")
    .answer(
      "Four steps:\n\n1. Write to both databases.\n2. Backfill the 48 million old entries in batches.\n3. Compare balances nightly until they match for a week.\n4. Switch reads, then stop writing to MySQL.",
    )
    .compact()
    .usage({ input: 11, output: 1400, cacheRead: 168_000, cacheWrite: 6000 })
    .prompt("What if a backfill batch dies halfway?")
    .todos({ "Design the dual writes": true, "Make the backfill idempotent": false, "Write the rollback plan": false })
    .answer(
      "Make each batch idempotent: insert with `ON CONFLICT DO NOTHING` and record the last id, so a retry picks up where it stopped.",
    );

  const changelog = claudeSession(home, { cwd, at: daysAgo(2), scripted: true, model: "claude-haiku-4-5" })
    .prompt("Write one changelog line for the last commit.")
    .answer("The Docker image is now a sixth of its old size.");

  const branch = "fix/tax-rounding";
  repository.branch(branch);
  const tax = codexSession(home, { cwd, branch, at: hoursAgo(6) })
    .title("Invoice tax is one cent short")
    .usage({ input: 4200, output: 780, cacheRead: 38_000 })
    .prompt("Invoice 7731 shows one cent less tax than the card was charged. Why?");
  const rounding = workIn(repository, tax);
  rounding.read("billing/tax.py");
  tax
    .thinking("`int()` truncates, and the payment provider rounds half up.")
    .answer("`tax_for` truncates: 19% of 10.50 is 1.995, which we bill as 1.99 and the payment provider as 2.00.")
    .prompt("Round the way they do, and commit.");
  rounding.edit(
    "billing/tax.py",
    "    return int(cents * rate)",
    "    return int((cents * rate).to_integral_value(ROUND_HALF_UP))",
  );
  tax.bash("pytest -q", "61 passed in 2.41s");
  rounding.commit("Round tax half up");
  tax.answer("Tax now rounds half up, and all 61 tests pass. The commit is not pushed yet.");

  const invoicePdf = codexSession(home, { cwd, branch, at: minutesAgo(4) })
    .title("Speed up invoice PDFs")
    .prompt("Rendering an invoice PDF takes nine seconds. Profile it.")
    .bash("python -m cProfile -s cumtime scripts/render.py | head", "8.412 load_fonts\n0.391 layout")
    .live();

  return {
    repositories: { billing: repository, slimImageWorktree: worktree },
    sessions: { image, ledger, changelog, tax, invoicePdf },
  };
}
