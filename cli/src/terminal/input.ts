import { type Action, type ActionRequest, environmentOf, expandPath, LeftoffError, oneLine } from "@leftoff/shared";
import { warn } from "./output";

export function absolutePath(typed: string): string {
  return expandPath(typed, environmentOf().userHome);
}

/** An action's request, with the value that it asked for. */
export function withInput({ request, input }: Action, value: string): ActionRequest {
  return input ? { ...request, [input.field]: input.field === "folder" ? absolutePath(value) : value } : request;
}

export async function ask(question: string): Promise<string> {
  const { createInterface } = await import("node:readline/promises");
  const reader = createInterface({ input: process.stdin, output: process.stderr });
  const closed = new Promise<string>((resolve) => reader.once("close", () => resolve("")));
  const reply = await Promise.race([reader.question(`${oneLine(question)} `).catch(() => ""), closed]);
  reader.close();
  if (!reply.trim()) throw cancelled();
  return reply.trim();
}

function cancelled(): LeftoffError {
  return new LeftoffError("Cancelled. Nothing was changed.");
}

export async function confirm(question: string): Promise<void> {
  if (!/^y(es)?$/i.test(await ask(`${question} [y/N]`))) throw cancelled();
}

export async function choose(message: string, choices: Action[]): Promise<Action> {
  warn([message, ...choices.map((choice, index) => `  ${index + 1}. ${oneLine(choice.title)}`)].join("\n"));
  for (;;) {
    const choice = choices[Number(await ask(`Choose 1 to ${choices.length}, or Enter to cancel:`)) - 1];
    if (choice) return choice;
  }
}
