/** The quick pick is drawn by the window, which is another process and may trail this one. */
import { setTimeout as sleep } from "node:timers/promises";
import * as vscode from "vscode";
import { logError } from "./messages";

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
