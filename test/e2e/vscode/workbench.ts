import assert from "node:assert";
import { eventually } from "./editor";

const asRead = (text) => text.replaceAll("\u2060", "").replaceAll("\u00a0", " ");

/** What a user does and sees in the editor's window. */
export class Workbench {
  private hasTyped = false;

  constructor(readonly page) {}

  get picker() {
    return this.page.locator(".quick-input-widget");
  }

  get input() {
    return this.picker.locator(".quick-input-box input");
  }

  /** The page inside the tab that is showing. */
  get webview() {
    return this.page.frameLocator("iframe.webview >> visible=true").frameLocator("#active-frame");
  }

  press(key) {
    this.hasTyped = false;
    return this.page.keyboard.press(key);
  }

  type(text) {
    this.hasTyped = true;
    return this.input.fill(text);
  }

  async title() {
    return asRead(await this.picker.locator(".quick-input-title").innerText());
  }

  /** Waits until the quick pick's title holds this. */
  titled(text) {
    return eventually(async () => {
      const title = (await this.picker.isVisible()) ? await this.title() : "";
      assert(title.includes(text), `The title is "${title}", without "${text}"`);
    });
  }

  /** The rows in view, in order. */
  async rows() {
    const rows = await this.picker.locator(".monaco-list-row").evaluateAll((elements) =>
      elements
        .filter((row) => row.offsetParent)
        .sort((a, b) => a.dataset.index - b.dataset.index)
        .map((row) => {
          const shown = (selector) =>
            [...row.querySelectorAll(selector)].find((part) => part.offsetParent)?.textContent.trim() ?? "";
          const [detail, lead = ""] = shown(".quick-input-list-label-meta .monaco-icon-label").split(" │ ").reverse();
          return {
            label: shown(".label-name"),
            description: shown(".label-description"),
            lead,
            detail,
            section: shown(".quick-input-list-separator"),
            active: row.classList.contains("focused"),
          };
        }),
    );
    return JSON.parse(asRead(JSON.stringify(rows)));
  }

  async labels() {
    return (await this.rows()).map((row) => row.label);
  }

  /** Whether this text in a row can be seen to its end, or is cut off. */
  isInView(label, text) {
    return this.element(label).evaluate((row, text) => {
      const walker = document.createTreeWalker(row, NodeFilter.SHOW_TEXT);
      while (walker.nextNode()) {
        const node = walker.currentNode;
        const start = node.textContent.indexOf(text);
        if (start < 0) continue;
        const range = document.createRange();
        range.setStart(node, start);
        range.setEnd(node, start + text.length);
        const line = node.parentElement.closest(".monaco-icon-label-container");
        return range.getBoundingClientRect().right <= line.getBoundingClientRect().right + 1;
      }
      return false;
    }, text);
  }

  async activeLabel() {
    return (await this.rows()).find((row) => row.active)?.label;
  }

  /** Waits for the row whose label starts with this. */
  row(label) {
    return eventually(async () => {
      const rows = await this.rows();
      return (
        rows.find((row) => row.label.startsWith(label)) ??
        assert.fail(`No row "${label}" in ${JSON.stringify(rows.map((row) => row.label))}`)
      );
    });
  }

  element(label) {
    return this.picker
      .locator(".monaco-list-row")
      .filter({ has: this.page.locator(".label-name", { hasText: label }) })
      .first();
  }

  async pick(label) {
    await this.row(label);
    // Any sooner after the screen has appeared, and it would be the second half of a double click.
    if (!this.hasTyped) await this.page.waitForTimeout(700);
    this.hasTyped = false;
    await this.element(label).locator(".label-name").first().click();
  }

  /** Picks from a menu that may be too long to show the row. */
  async find(label) {
    await this.type(label);
    await this.pick(label);
  }

  async rowButton(label, tooltip) {
    this.hasTyped = false;
    await (await this.hoverButton(label, tooltip)).click();
  }

  async hoverButton(label, tooltip) {
    await this.row(label);
    await eventually(async () => {
      await this.element(label).hover({ timeout: 3000 });
      await this.element(label).getByLabel(tooltip, { exact: true }).hover({ timeout: 3000 });
    });
    return this.element(label).getByLabel(tooltip, { exact: true });
  }

  button(tooltip) {
    return this.picker
      .locator(`[aria-label^="${tooltip}"]:is(.action-label, .monaco-custom-toggle):visible`)
      .first()
      .click();
  }

  /** Takes a step to another screen, and waits for it, so that what is typed next lands there. */
  async leave(step) {
    const title = await this.title();
    await step();
    await eventually(async () => assert.notEqual(await this.title(), title));
  }

  back() {
    return this.leave(() => this.button("Back"));
  }

  /** Opens the palette again until the entry is listed: an extension's commands arrive after the window does. */
  async command(label) {
    await eventually(async () => {
      if (await this.picker.isVisible()) await this.press("Escape");
      await this.press("F1");
      await this.input.fill(`>${label}`, { timeout: 3000 });
      await this.element(label).waitFor({ timeout: 3000 });
      await this.element(label).locator(".label-name").first().click({ timeout: 10_000 });
    });
  }

  async openFile(name) {
    await this.press("Escape");
    for (const part of name.split("/"))
      await this.page.locator(".explorer-folders-view").getByText(part, { exact: true }).click();
    await this.page.locator(".tab.active", { hasText: name.split("/").at(-1) }).waitFor();
  }

  /** An editor that is still closing can take the focus, which hides the list. It is then opened again. */
  async search(query) {
    await eventually(async () => {
      await this.command("Leftoff: Search Sessions");
      await this.page.getByPlaceholder("Search your sessions").waitFor({ timeout: 20_000 });
    });
    await this.type(query);
  }

  /** Searches, and opens the menu of the result with this title. */
  async menuOf(query, title) {
    await this.search(query);
    await eventually(async () => assert.match((await this.row(title)).detail, /: /));
    await this.pick(title);
    await this.row("Copy Hand-over Note");
  }

  async notification(text) {
    const toast = this.page.locator(".notification-toast", { hasText: text }).first();
    await toast.waitFor();
    return toast;
  }

  clipboard() {
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  /** The lines in view, of the active editor or of another part. */
  async text(part = ".editor-group-container.active") {
    const lines = await this.page
      .locator(`${part} .view-lines > .view-line`)
      .evaluateAll((elements) => elements.sort((a, b) => a.offsetTop - b.offsetTop).map((line) => line.textContent));
    return asRead(lines.join("\n"));
  }

  async lens(title) {
    // The tooltip of a title button that was just used can cover the first line.
    await this.page.mouse.move(0, 0);
    return this.page.locator(".codelens-decoration a:visible", { hasText: title }).first().click();
  }

  /** Control over a link redraws it, so a locator's click would keep aiming at an element that has just gone. */
  async followLink(text) {
    const { keyboard, mouse } = this.page;
    const link = (kind) => this.page.locator(`.view-line .${kind}`, { hasText: text });
    await eventually(async () => {
      await keyboard.up("Control");
      await link("detected-link").hover({ timeout: 3000 });
      await keyboard.down("Control");
      await link("detected-link-active").waitFor({ timeout: 3000 });
    });
    await mouse.down();
    await mouse.up();
    await keyboard.up("Control");
  }

  async statusBar() {
    return asRead(await this.page.locator(".statusbar").innerText());
  }
}
