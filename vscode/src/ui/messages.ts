import { isAbort, isLeftoffError, messageOf } from "@leftoff/shared";
import * as vscode from "vscode";
import { inert } from "./inert";

let channel: vscode.OutputChannel | undefined;

export function output(): vscode.OutputChannel {
  return (channel ??= vscode.window.createOutputChannel("Leftoff"));
}

export function logError(error: unknown): void {
  const isBug = error instanceof Error && !isLeftoffError(error);
  output().appendLine(`${new Date().toISOString()} ${(isBug && error.stack) || messageOf(error)}`);
}

type Choices = Record<string, (() => unknown) | undefined>;

const SHOW = {
  info: vscode.window.showInformationMessage,
  warning: vscode.window.showWarningMessage,
  error: vscode.window.showErrorMessage,
};

/** Shows a notification with a button for each choice that is defined. */
export function notify(message: string, choices: Choices = {}, level: keyof typeof SHOW = "info"): void {
  const titles = Object.keys(choices).filter((title) => choices[title]);
  void SHOW[level](inert(message), ...titles).then((title) => attempt(() => title && choices[title]?.()));
}

/** Runs what the user asked for. A failure is shown and logged. */
export async function attempt(work: () => unknown): Promise<void> {
  try {
    await work();
  } catch (error) {
    if (isAbort(error)) return;
    logError(error);
    notify(messageOf(error), { "Show Log": () => output().show() }, "error");
  }
}

export async function copy(text: string, message: string): Promise<void> {
  await vscode.env.clipboard.writeText(text);
  notify(message);
}
