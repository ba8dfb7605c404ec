import fs from "node:fs";
import { claudeSession } from "../../support/claude";
import { oldCodexSession } from "../../support/codex";
import { daysAgo } from "../../support/transcript";
import { eventually } from "./editor";
import type { World } from "./world";

const LONG_TITLE = "Work out why the nightly ledger reconciliation drops refunds that were issued across midnight";

/** Slips of the hand and the keyboard, and what a row has room for. */
export function quickPickTests(world: World) {
  const labelsBecome = (labels) => eventually(async () => expect(await world.ui.labels()).toEqual(labels));
  const inputBecomes = (text) => eventually(async () => expect(await world.ui.input.inputValue()).toBe(text));

  beforeAll(() => {
    const session = (title, options = {}) =>
      claudeSession(world.home, { cwd: world.probe.path, at: daysAgo(25), ...options }).title(title);
    for (const name of ["A", "B", "C"]) session(`Triplet ${name}`).prompt("One of the triplets");
    session("Sundial").prompt("Align the gnomon");
    session(LONG_TITLE, { branch: "someone/fix/refunds" }).prompt(
      "Every night the job runs for about an hour and afterwards the accountants find a discrepancy in the totals",
    );
    session("Inventory", { branch: "someone/count-all-that-is-in-the-cellar" })
      .prompt("Take stock")
      .subagent("stockroom:inventory-reviewer", "Look around", (subagent) => subagent.bash("ls", "a dusty old sextant"))
      .tool("mcp__warehouse__list_everything_on_shelves", {}, "and a bent old theodolite");
    oldCodexSession(world.home, world.probe.file("long-gone"), "Wind the astrolabe");
  });

  test("a double click on Archive archives one session", async () => {
    const { ui, page } = world;
    await ui.search("triplets");
    await ui.titled("3 sessions");
    await eventually(async () => expect(await ui.labels()).toHaveLength(3));
    const [first, ...others] = await ui.labels();
    await ui.hoverButton(first, "Archive");
    await page.mouse.down();
    await page.mouse.up();
    // The second click comes as soon as the next row has moved under the pointer.
    await page.waitForFunction((first) => {
      const top = document.querySelector('.quick-input-list .monaco-list-row[data-index="0"]');
      if (!top || top.textContent.includes(first)) return false;
      top.querySelector('[aria-label="Archive"]').click();
      return true;
    }, first);
    await ui.search("triplets");
    await labelsBecome([...others, "1 archived session"]);
  });

  test("a double click on a row opens its menu, and chooses nothing there", async () => {
    const { ui, page } = world;
    await ui.search("drift sensor");
    await ui.titled("1 session");
    await ui.pick("Calibrate the gyroscope");
    // The second click comes as soon as Archive is there to take it.
    await page.waitForFunction(() => {
      const labels = [...document.querySelectorAll(".quick-input-list .label-name")];
      const archive = labels.find((label) => label.textContent === "Archive");
      archive?.click();
      return Boolean(archive);
    });
    await ui.pick("Show Details");
    await ui.titled("Details of Calibrate the gyroscope");
    await ui.search("drift sensor");
    await ui.row("Calibrate the gyroscope");
  });

  test("arrow keys and Enter choose in a menu at once", async () => {
    const { ui } = world;
    await ui.search("drift sensor");
    await ui.titled("1 session");
    await ui.press("Enter");
    await ui.row("Show Details");
    const steps = (await ui.labels()).indexOf("Show Details");
    for (const key of [...Array(steps).fill("ArrowDown"), "Enter"]) await ui.press(key);
    await ui.titled("Details of Calibrate the gyroscope");
  });

  test("Enter in a menu that has no rows yet takes the row that was typed", async () => {
    const { ui, gyro } = world;
    await ui.search("drift sensor");
    await ui.titled("1 session");
    await ui.input.evaluate(async (input) => {
      const enter = { key: "Enter", code: "Enter", keyCode: 13, bubbles: true, cancelable: true };
      const pressEnter = () => ["keydown", "keyup"].map((type) => input.dispatchEvent(new KeyboardEvent(type, enter)));
      const menuOpens = new Promise((resolve) =>
        new MutationObserver(() => input.placeholder.startsWith("Claude Code") && resolve()).observe(input, {
          attributes: true,
        }),
      );
      pressEnter();
      await menuOpens;
      input.value = "Copy Session ID";
      input.dispatchEvent(new Event("input", { bubbles: true }));
      pressEnter();
    });
    await eventually(async () => expect(await ui.clipboard()).toBe(gyro.id));
  });

  test.each(["Space", "Enter"])("after changing the scope with %s, typing goes on in the query", async (key) => {
    const { ui, page } = world;
    await ui.search("marma");
    await ui.row("1 session in other projects");
    await ui.picker.getByLabel("Show All Projects").focus();
    await ui.press(key);
    await ui.titled("All Projects");
    await ui.input.and(page.locator(":focus")).waitFor();
    await page.keyboard.type("lade");
    await inputBecomes("marmalade");
    await ui.button("Show This Workspace");
    await ui.titled("This Workspace");
  });

  test("a menu forgets its filter after the action", async () => {
    const { ui } = world;
    await ui.menuOf("gnomon", "Sundial");
    for (const [action, message] of [
      ["Pin", "Pinned"],
      ["Unpin", "Unpinned"],
    ]) {
      await ui.find(action);
      await ui.notification(message);
      await inputBecomes("");
    }
    await ui.type("details");
    await ui.leave(() => ui.pick("Show Details"));
    await ui.back();
    await inputBecomes("");
  });

  test("an error takes the count out of the title", async () => {
    const { ui } = world;
    await ui.search("gnomon");
    await ui.titled("1 session");
    await ui.type("gnomon since:someday");
    await ui.row('"someday" is not a time');
    expect(await ui.title()).toBe("This Workspace");
  });

  test.each([
    ["Alt+R", "Regular Expression"],
    ["Alt+O", "Exact Phrase"],
  ])("? lists the filters after %s, and the one chosen works", async (key, title) => {
    const { ui, page } = world;
    await ui.search("");
    await ui.press(key);
    await ui.titled(title);
    await ui.type("?");
    await ui.pick("edited:src/api");
    await inputBecomes("edited:");
    await page.keyboard.type("gyro.txt");
    await labelsBecome(["Calibrate the gyroscope"]);
  });

  test("a tag with a space is shown as it is typed to filter", async () => {
    const { ui } = world;
    await ui.menuOf("gnomon", "Sundial");
    await ui.leave(() => ui.find("Add Tag"));
    await ui.find("needs review");
    await ui.notification("Tagged");
    await ui.search("gnomon");
    await ui.titled("1 session");
    const [tag] = /#[^·]+/.exec((await ui.row("Sundial")).description);
    await ui.search(tag);
    await labelsBecome(["Sundial"]);
  });

  test("a refused name stays, to be corrected", async () => {
    const { ui } = world;
    const name = "Long ".repeat(400).trim();
    await ui.menuOf("gnomon", "Sundial");
    await ui.leave(() => ui.find("Rename"));
    await ui.type(name);
    await ui.press("Enter");
    await ui.row("A name can have at most");
    expect(await ui.input.inputValue()).toBe(name);
    await ui.type("Sundial II");
    await ui.press("Enter");
    await ui.titled("Sundial II");
  });

  test("a refused date stays, to be corrected", async () => {
    const { ui } = world;
    await ui.command("Leftoff: Export Date Range");
    await ui.row("This Week");
    await ui.type("2020-02-31");
    await ui.press("Enter");
    await ui.row('"2020-02-31" is not a time');
    expect(await ui.input.inputValue()).toBe("2020-02-31");
    await ui.type("2020-02-29");
    await ui.row("From 2020-02-29");
  });

  test("an old Codex session says that it cannot be resumed before it asks for a folder", async () => {
    const { ui } = world;
    await ui.search("astrolabe");
    await ui.button("Show All Projects");
    await ui.rowButton("Wind the astrolabe", "Resume Session");
    await ui.titled("can no longer resume");
    await ui.back();
    await ui.button("Show This Workspace");
    await ui.titled("This Workspace");
  });

  test("on the empty line at a file's end, blame takes the line above", async () => {
    const { ui, page } = world;
    await ui.openFile("gyro.txt");
    await page.locator(".view-line").getByText("warmUpSeconds").click();
    await ui.press("Control+End");
    await ui.command("Leftoff: Which Session Wrote This Line");
    await ui.row("Calibrate the gyroscope");
    await ui.titled("gyro.txt:2");
    await ui.command("View: Close Editor");
  });

  test("beside a long title, the date, the branch and the match are in view", async () => {
    const { ui } = world;
    await ui.search("discrepancy");
    await ui.titled("1 session");
    const { description } = await ui.row("Work out why");
    expect(description).toMatch(/^\w{3} \d+(, \d+)?$/);
    for (const text of [description, "fix/refunds", "discrepancy"])
      expect([text, await ui.isInView("Work out why", text)]).toEqual([text, true]);
  });

  test.each(["sextant", "theodolite"])("after a long name of a subagent or a tool, %s is in view", async (word) => {
    const { ui } = world;
    await ui.search(word);
    await eventually(async () => expect((await ui.row("Inventory")).detail).toContain(word));
    expect(await ui.isInView("Inventory", word)).toBe(true);
  });

  test("a row that has no hit says what matched", async () => {
    const { ui } = world;
    await ui.search("someone/fix");
    await ui.titled("1 session");
    expect(await ui.row("Work out why")).toMatchObject({ lead: "", detail: "Branch: someone/fix/refunds" });
    await ui.press("Alt+Enter");
    await eventually(async () => expect(await ui.text()).toContain("Branch │ someone/fix/refunds"));
    await ui.command("View: Close Editor");
  });

  test("rows name the project only where projects differ", async () => {
    const { ui } = world;
    const jars = claudeSession(world.home, { cwd: world.jars.cwd }).title("Shelves").prompt("Another gnomon");
    await ui.search("gnomon");
    await ui.row("1 session in other projects");
    expect((await ui.row("Sundial")).description).not.toMatch(/probe|Claude/);
    await ui.pick("1 session in other projects");
    expect((await ui.row("Shelves")).description).toMatch(/pantry$/);
    expect((await ui.row("Sundial")).description).toMatch(/probe$/);
    fs.rmSync(jars.file);
    await ui.titled("1 session in probe");
  });
}
