import { claudeSession } from "../claude";
import { codexSession } from "../codex";
import { createRepository } from "../git";
import { daysAgo, hoursAgo } from "../transcript";
import { type Place, workIn } from "./work";

const FILES = {
  "README.md": "# storefront\n",
  "locales/ja.json": '{\n  "checkout": "チェックアウト"\n}\n',
  "e2e/checkout.spec.ts": 'await page.click("#pay");\nawait page.waitForTimeout(500);\n',
  "styles/header.css": ".header {\n  position: sticky;\n  z-index: 9999;\n}\n",
};

/** A pull request in review, a rewound turn, Japanese text and an archived session. */
export function storefront({ home, folder: cwd, gh }: Place) {
  const repository = createRepository(cwd, { files: FILES, at: daysAgo(50) }).hostedAt("acme/storefront");

  const bundle = codexSession(home, { cwd, at: daysAgo(24), legacy: true })
    .title("Why the bundle doubled")
    .prompt("The main bundle went from 210 KB to 480 KB this week. What got in?")
    .answer("A date picker that imports every locale. Import only the three that we ship.")
    .archive();

  const locale = claudeSession(home, { cwd, at: daysAgo(12) })
    .aiTitle("購入ボタンの文言を直す")
    .prompt("購入ボタンの「チェックアウト」が分かりにくいそうです。自然な日本語にしてください。");
  const wording = workIn(repository, locale);
  wording.edit("locales/ja.json", '"checkout": "チェックアウト"', '"checkout": "レジに進む"');
  wording.commit("Reword the Japanese checkout button");
  wording.push();
  locale.answer("「レジに進む」に変更しました。");

  const dropdown = claudeSession(home, { cwd, at: daysAgo(6), entrypoint: "claude-vscode" })
    .aiTitle("Account menu hidden behind the header")
    .prompt("The account menu opens behind the sticky header in Safari.");
  workIn(repository, dropdown).read("styles/header.css");
  dropdown
    .answer("The header has `z-index: 9999` and its own stacking context, so nothing outside it can win.")
    .prompt("Give the menu a bigger number.")
    .answer("That works until the next modal needs a bigger one still.")
    .rewind()
    .prompt("Is there a way with no z-index at all?")
    .answer("Yes: make the menu a `popover`. It renders in the top layer, above everything.");

  const branch = "test/stable-checkout";
  repository.branch(branch);
  const flaky = claudeSession(home, { cwd, branch, at: hoursAgo(22), model: "claude-opus-4-5" })
    .aiTitle("Fix the flaky checkout test")
    .prompt("The checkout test fails about one run in ten on CI. Don't just add a retry, find the cause.")
    .bash(
      "npx playwright test checkout --repeat-each 30",
      "TimeoutError: locator('.receipt') not visible\n3 failed, 27 passed",
      { failed: true },
    );
  const fix = workIn(repository, flaky);
  fix.read("e2e/checkout.spec.ts");
  fix.edit("e2e/checkout.spec.ts", "await page.waitForTimeout(500);", 'await page.waitForResponse("**/api/orders");');
  flaky.bash("npx playwright test checkout --repeat-each 30", "30 passed");
  fix.commit("Wait for the order instead of sleeping");
  fix.push();
  flaky
    .pullRequest(305, "acme/storefront")
    .answer(
      "The test slept for 500 ms, and on CI the order sometimes takes longer. It now waits for the response and passed 30 runs in a row. Pull request #305 is open.",
    );
  const title = "Wait for the order instead of sleeping";
  const checks = ["SUCCESS", "SUCCESS", "SUCCESS"];
  gh.pullRequests(cwd, [{ number: 305, title, branch, head: repository.head(), review: "REVIEW_REQUIRED", checks }]);

  return { repositories: { storefront: repository }, sessions: { bundle, locale, dropdown, flaky } };
}
