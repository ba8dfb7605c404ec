/** The result of a read or an edit carries a copy of the file for Claude Code's own screen: a third of a history's bytes. */
const RESULT = Buffer.from('"toolUseResult":{"');
const FIELD_END = Buffer.from('","');
/** How the result starts, the field with the copy, and the field after that. */
const COPIES = [
  ['filePath"', '"originalFile":"', 'structuredPatch"'],
  ['type":"text","file":{', '"content":"', 'numLines"'],
].map((parts) => parts.map((part) => Buffer.from(part)) as [Buffer, Buffer, Buffer]);
const SHORTEST_LINE = 4096;

const standsAt = (line: Buffer, at: number, part: Buffer): boolean =>
  part.every((byte, step) => line[at + step] === byte);

/** These patterns hold bare quotes, so none can be inside a text. A line that does not fit them stays whole. */
export function withoutFileCopy(line: Buffer): Buffer {
  const result = line.length < SHORTEST_LINE ? -1 : line.indexOf(RESULT);
  const copy = result >= 0 && COPIES.find(([opening]) => standsAt(line, result + RESULT.length, opening));
  if (!copy) return line;
  const [, field, next] = copy;
  const start = line.indexOf(field, result) + field.length;
  const end = start < result ? -1 : line.indexOf(FIELD_END, start);
  if (end < 0 || !standsAt(line, end + FIELD_END.length, next)) return line;
  return line.subarray(0, start + line.copy(line, start, end));
}
