/** A recorded edit. Lines are trimmed, so that a formatter's indentation does not hide who wrote one. */
interface RecordedEdit {
  written: string[];
  replaced: string[];
  /** With the lines that it left as they were. */
  seen: string[];
}

/** A line of a file. `neighbours` is set where its text alone could be any of several lines. */
export interface Line {
  text: string;
  neighbours?: string[];
}

/** "rewrote": the whole file was written, so the line may be older than that. */
export type Bearing = "wrote" | "rewrote" | "removed" | "none";

const SHORTEST_FRAGMENT = 8;

export function linesOf(text: string): string[] {
  return text.split("\n").map((line) => line.trim());
}

export function lineAt(lines: string[], index: number): Line {
  const text = lines[index] ?? "";
  if (/[\p{L}\p{N}]{2}/u.test(text) && lines.indexOf(text) === lines.lastIndexOf(text)) return { text };
  const around = [lines.slice(0, index).findLast(Boolean), lines.slice(index + 1).find(Boolean)];
  return { text, neighbours: around.filter((line) => line !== undefined) };
}

/** Readers give an edit either as a patch, or as `editText` in agents/tools.ts writes it. */
function parseEdit(input: string): RecordedEdit {
  const [written = "", replaced] = input.split("\n\nIn place of:\n");
  if (replaced !== undefined || !/^(@@|\*\*\* (Add|Update) File: )/m.test(input)) {
    return { written: linesOf(written), replaced: replaced ? linesOf(replaced) : [], seen: linesOf(written) };
  }
  const marked = (marks: string): string[] =>
    input.split("\n").flatMap((line) => (line && marks.includes(line.charAt(0)) ? [line.slice(1).trim()] : []));
  return { written: marked("+"), replaced: marked("-"), seen: marked("+ ") };
}

/** What an edit's tool input says about a line. */
export function bearingOn({ text, neighbours }: Line, input: string): Bearing {
  const { written, replaced, seen } = parseEdit(input);
  if (!text || (neighbours && !neighbours.some((line) => seen.includes(line)))) return "none";
  const count = (lines: string[]): number => lines.filter((line) => line === text).length;
  if (count(written) > count(replaced)) return replaced.length > 0 ? "wrote" : "rewrote";
  if (count(written) < count(replaced)) return "removed";
  // An edit may replace part of a line. The first line of its text is the file's path.
  const fragment = written.length === 2 && replaced.length === 1 ? (written[1] ?? "") : "";
  return fragment.length >= SHORTEST_FRAGMENT && count(written) === 0 && text.includes(fragment) ? "wrote" : "none";
}
