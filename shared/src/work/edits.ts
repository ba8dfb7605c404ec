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

const PATCH_HEADER = /^\*\*\* (?:Add|Update|Delete) File: (.+)/;

/** One call can change several files. Each one's part starts with its path, alone or in a patch's header. */
function partFor(file: string, input: string): { isPatch: boolean; body: string } {
  const lines = input.split("\n");
  const top = /^(?:[^\\/]*[\\/]){2}/.exec(file)?.[0] ?? file;
  const pathIn = (line: string): string | undefined =>
    PATCH_HEADER.exec(line)?.[1] ?? (line.startsWith(top) ? line : undefined);
  const start = lines.findIndex((line) => file.endsWith(pathIn(line) ?? "\0"));
  const end = lines.findIndex((line, index) => start >= 0 && index > start && pathIn(line) !== undefined);
  const body = lines.slice(Math.max(start, 0) + 1, end < 0 ? undefined : end).join("\n");
  return {
    isPatch: PATCH_HEADER.test(lines[start] ?? "") || input.startsWith("*** Begin Patch") || /^(@@|--- )/.test(body),
    body,
  };
}

/** Readers give an edit either as a patch, or as `editText` in agents/tools.ts writes it. */
function parseEdit(file: string, input: string): RecordedEdit {
  const { isPatch, body } = partFor(file, input);
  if (!isPatch) {
    const [written = "", replaced] = body.split(/(?:^|\n)\nIn place of:\n/);
    return { written: linesOf(written), replaced: replaced ? linesOf(replaced) : [], seen: linesOf(written) };
  }
  const marked = (marks: string): string[] =>
    body.split("\n").flatMap((line) => (line && marks.includes(line.charAt(0)) ? [line.slice(1).trim()] : []));
  return { written: marked("+"), replaced: marked("-"), seen: marked("+ ") };
}

/** What an edit's tool input says about a line. */
export function bearingOn({ text, neighbours }: Line, file: string, input: string): Bearing {
  const { written, replaced, seen } = parseEdit(file, input);
  if (!text || (neighbours && !neighbours.some((line) => seen.includes(line)))) return "none";
  const count = (lines: string[]): number => lines.filter((line) => line === text).length;
  if (count(written) > count(replaced)) return replaced.length > 0 ? "wrote" : "rewrote";
  if (count(written) < count(replaced)) return "removed";
  // An edit may replace part of a line.
  const fragment = written.length === 1 && replaced.length === 1 ? (written[0] ?? "") : "";
  return fragment.length >= SHORTEST_FRAGMENT && count(written) === 0 && text.includes(fragment) ? "wrote" : "none";
}
