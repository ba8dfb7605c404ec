/** For its own screen, Claude Code repeats files, edits and a subagent's past in its records, and none of that is read. */
const SHORTEST_LINE = 2048;
/** Of `toolUseResult`. A search is quickest from a rare letter. */
const RESULT = Buffer.from('UseResult":{"');
const PAST = Buffer.from(',"normalizedMessages":[');
const AGENT_ID = Buffer.from(',"agentId":"');
/** How the result of a read, an edit and a search starts, its first field that is not needed, and the next that stays. */
const RESULTS = [
  ['type":"text","file":{', ',"content":"', ',"numLines":'],
  ['filePath"', ',"oldString":"', ',"userModified":'],
  ['mode"', ',"content":"', ',"numLines":'],
].map((parts) => parts.map((part) => Buffer.from(part)) as [Buffer, Buffer, Buffer]);

const standsAt = (line: Buffer, at: number, part: Buffer): boolean =>
  part.every((byte, step) => line[at + step] === byte);

/** With a second `mark`, the stretch may run from a record that was cut off into the next one on its line. */
function without(line: Buffer, mark: Buffer, markAt: number, first: Buffer, next: Buffer): Buffer | undefined {
  const [start, end] = [line.indexOf(first, markAt), line.lastIndexOf(next)];
  if (start < 0 || end <= start || line.subarray(markAt + 1, end).includes(mark)) return undefined;
  return Buffer.concat([line.subarray(0, start), line.subarray(end)]);
}

/** These patterns hold bare quotes, so none can be inside a text. */
export function withoutRepeats(head: string, line: Buffer): Buffer | undefined {
  if (line.length < SHORTEST_LINE) return undefined;
  const mark = head.includes('"type":"progress"') ? PAST : RESULT;
  const at = line.indexOf(mark);
  if (at < 0) return undefined;
  if (mark === PAST) return without(line, mark, at, PAST, AGENT_ID);
  const kind = RESULTS.find(([opening]) => standsAt(line, at + mark.length, opening));
  return kind && without(line, mark, at, kind[1], kind[2]);
}
