import { emitKeypressEvents, type Interface, type Key } from "node:readline";

const BRACKETED_PASTE = { on: "\x1b[?2004h", off: "\x1b[?2004l" };
/** How long a lone Esc waits for the rest of a sequence. */
const ESCAPE_TIMEOUT_MS = 50;

/**
 * Reports each key, and a paste as one key named "paste", so that a pasted stack trace cannot press Enter.
 * Ink's own input hook joins quickly typed keys into one. Returns the function that gives the keyboard back.
 */
export function readKeys(onKey: (name: string, key: Key) => void): () => void {
  const { stdin, stdout } = process;
  let pasted: string | undefined;

  const listener = (_: unknown, key: Key): void => {
    if (key.name === "paste-start") pasted = "";
    else if (key.name === "paste-end") {
      onKey("paste", { sequence: pasted });
      pasted = undefined;
    } else if (pasted !== undefined) pasted += key.sequence;
    else {
      const modifier = key.ctrl ? "ctrl+" : key.meta && key.name !== "escape" ? "alt+" : "";
      onKey(key.name === "enter" ? "return" : modifier + (key.name ?? ""), key);
    }
  };

  emitKeypressEvents(stdin, { escapeCodeTimeout: ESCAPE_TIMEOUT_MS } as unknown as Interface);
  stdin.setRawMode(true).on("keypress", listener).resume();
  stdout.write(BRACKETED_PASTE.on);
  return () => {
    stdout.write(BRACKETED_PASTE.off);
    stdin.off("keypress", listener).setRawMode(false).pause();
  };
}
