import { printable } from "@leftoff/shared";
import { once } from "node:events";
import { type Line, render } from "./line";

export const EXIT = { none: 1, error: 2 } as const;

/** Past this, right-aligned columns drift too far from the text that they describe. */
const WIDEST = 120;

export function isInteractive(): boolean {
  return Boolean(process.stdin.isTTY && process.stdout.isTTY) && process.env.TERM !== "dumb";
}

/** Nothing is cut or wrapped in a pipe. */
export function outputWidth(): number {
  return process.stdout.isTTY ? Math.min(process.stdout.columns || 80, WIDEST) : Infinity;
}

/** For text that is already safe. Waits for a slow reader, so that a long output does not pile up in memory. */
export async function write(text: string): Promise<void> {
  if (!process.stdout.write(text)) await once(process.stdout, "drain");
}

export function printLines(lines: Line[]): Promise<void> {
  return write(lines.map((line) => `${render(line)}\n`).join(""));
}

export function printText(text: string): Promise<void> {
  return write(`${printable(text).trimEnd()}\n`);
}

/** JSON escapes ESC but not the 8-bit controls or the text-direction overrides, which terminals also obey. */
export function terminalSafeJson(json: string): string {
  return json.replace(
    /[\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g,
    (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

export function printJson(value: object): Promise<void> {
  return write(`${terminalSafeJson(JSON.stringify(value, null, 2))}\n`);
}

export function warn(message: string): void {
  process.stderr.write(`${printable(message)}\n`);
}
