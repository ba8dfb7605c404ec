/** The quick pick is drawn by the window, which is another process and may trail this one. */
import { setTimeout as sleep } from "node:timers/promises";
import * as vscode from "vscode";
import { logError } from "./messages";

/** The longest gap within a double click, by the systems' defaults. */
export const DOUBLE_CLICK_MS = 500;
const PAST_THE_END = 2 ** 30;

/** Settles once the window has what was drawn. It gets updates on a timer, and answers in order. */
export async function windowCaughtUp(): Promise<void> {
  await sleep(1);
  await vscode.commands.executeCommand("noop").then(undefined, logError);
}

/**
 * A button that was reached by keyboard keeps the focus, and takes it along when it is redrawn. In 1.114 only showing
 * a quick pick focuses its input (`focusQuickOpen` goes to the list), so another takes its place for an instant.
 * The quick pick then reports that it was hidden.
 */
export function focusInput<Item extends vscode.QuickPickItem>(quickPick: vscode.QuickPick<Item>): void {
  const { items, activeItems } = quickPick;
  const standIn = vscode.window.createQuickPick();
  standIn.show();
  // Not in the typings. Without it the text comes back selected, and the next key replaces it.
  Reflect.set(quickPick, "valueSelection", [PAST_THE_END, PAST_THE_END]);
  quickPick.items = items;
  quickPick.activeItems = activeItems;
  quickPick.show();
  standIn.dispose();
}

/** A row's button may take the row away, which puts the next one under the second half of a double click. */
export class DoubleClickGuard {
  private untilMs = 0;
  private awaitsRedraw = false;

  get isUp(): boolean {
    return Date.now() < this.untilMs;
  }

  pressed(): void {
    this.untilMs = Date.now() + DOUBLE_CLICK_MS;
    this.awaitsRedraw = true;
  }

  async redrawn(): Promise<void> {
    if (!this.awaitsRedraw) return;
    this.awaitsRedraw = false;
    this.untilMs = Infinity;
    await windowCaughtUp();
    this.untilMs = Date.now() + DOUBLE_CLICK_MS;
  }
}
