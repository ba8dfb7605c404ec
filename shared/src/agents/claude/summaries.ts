import type { FileFacts } from "../folders";
import { asText } from "../json";
import { openLines, parseLine, plainChunks } from "../lines";

const HEAD_BYTES = 64;
const TAIL_BYTES = 64 * 1024;

/**
 * Up to 2.0, Claude Code titles a session by writing a `summary` at the top of the next one's file. It names only
 * the last record of the session that it describes, which is looked for at the end of each file in the folder.
 * Returns the summaries by the index of the file that they describe.
 */
export async function summariesAmong(files: FileFacts[]): Promise<Record<string, string>> {
  const byLeaf = new Map<string, string>();
  for (const { path } of files) {
    if (!peek(path, 0, HEAD_BYTES).includes('"summary"')) continue;
    for (const line of await openLines(path)) {
      const record = parseLine(line);
      if (record && record.type !== "summary") break;
      const [leaf, text] = [asText(record?.leafUuid), asText(record?.summary)];
      if (leaf && text) byLeaf.set(leaf, text);
    }
  }

  const summaries: Record<string, string> = {};
  for (const [index, { path, sizeBytes }] of byLeaf.size > 0 ? files.entries() : []) {
    const tail = peek(path, Math.max(0, sizeBytes - TAIL_BYTES), TAIL_BYTES);
    for (const [, uuid = ""] of tail.matchAll(/"uuid": ?"([^"]+)"/g)) {
      const text = byLeaf.get(uuid);
      if (text) summaries[index] = text;
    }
  }
  return summaries;
}

function peek(file: string, start: number, length: number): string {
  try {
    return Array.from(plainChunks(file, start, start + length), (chunk) => chunk.toString("latin1")).join("");
  } catch {
    // The file is reported when its session is read.
    return "";
  }
}
