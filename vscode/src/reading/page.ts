import { printable, splitByRanges, type Range } from "@leftoff/shared";

export interface Span {
  line: number;
  start: number;
  end: number;
}

export interface Control {
  title: string;
  run(): unknown;
}

/** The text of a read-only document, with the places in it that are highlighted or can be clicked. */
export class Page {
  readonly lines: string[] = [];
  readonly matches: Span[] = [];
  readonly links: (Span & Control)[] = [];
  readonly lenses: (Control & { line: number })[] = [];
  /** Where the cursor goes when the page is shown. */
  focus: Span | undefined;

  /** Adds text, each of its lines after `prefix`. `ranges` are matches in the text as given. */
  add(text = "", { prefix = "", ranges = [] }: { prefix?: string; ranges?: Range[] } = {}): void {
    let current = prefix;
    for (const piece of splitByRanges(text, ranges)) {
      // The editor offers to rewrite a document that holds Unicode's own line separators.
      for (const [index, part] of printable(piece.text)
        .split(/[\n\u2028\u2029]/)
        .entries()) {
        if (index > 0) {
          this.lines.push(current.trimEnd());
          current = prefix;
        }
        if (piece.match && part)
          this.matches.push({ line: this.lines.length, start: current.length, end: current.length + part.length });
        current += part;
      }
    }
    this.lines.push(current);
  }

  /** Makes a link of these columns of the last line. */
  link(start: number, end: number, control: Control): void {
    this.links.push({ line: this.lines.length - 1, start, end, ...control });
  }

  /** Puts buttons above the next line. */
  buttons(...controls: (Control | false)[]): void {
    for (const control of controls) if (control) this.lenses.push({ ...control, line: this.lines.length });
  }
}
