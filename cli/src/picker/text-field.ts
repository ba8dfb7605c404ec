import { createInterface, type Interface, type Key } from "node:readline";
import { PassThrough } from "node:stream";

/** Readline would submit, end or suspend on these. */
const NOT_EDITING = /^(return|enter|tab|escape|ctrl\+[cdlz])$/;

/** A line of text with the shell's editing keys, from a readline that is connected to nothing. */
export class TextField {
  private readonly editor: Interface = createInterface({ input: new PassThrough(), terminal: true, historySize: 0 });

  constructor(text = "") {
    this.insert(text);
  }

  get text(): string {
    return this.editor.line;
  }

  get cursor(): number {
    return this.editor.cursor;
  }

  insert(text: string): void {
    this.editor.write(text.replace(/\s*[\r\n]\s*/g, " "));
  }

  replace(text: string): void {
    for (const name of ["u", "k"]) this.editor.write(null, { ctrl: true, name });
    this.insert(text);
  }

  press(name: string, key: Key): void {
    if (name === "paste") this.insert(key.sequence ?? "");
    // An escape sequence that readline does not know would be typed in.
    else if (!NOT_EDITING.test(name))
      this.editor.write(key.sequence?.startsWith("\x1b") ? "" : (key.sequence ?? ""), key);
  }
}
