import type { BlameRow, EngineOptions } from "@leftoff/shared";
import type { Command } from "commander";
import { absolutePath } from "../terminal/input";
import { clip, type Line, paragraphs } from "../terminal/line";
import { outputWidth, printLines, warn } from "../terminal/output";
import { dim, good } from "../terminal/style";
import { sessionRows } from "../views/rows";
import { examples, JSON_OPTION, type JsonOption, wholeNumber } from "./parsing";
import { answer, withIndex } from "./with-index";

const EVIDENCE: Record<BlameRow["evidence"], string> = {
  "wrote-line": "Wrote this line",
  "committed-line": "Committed this line",
  edited: "Edited the file",
  read: "Read the file",
};

export function addBlameCommand(program: Command, engineOptions: EngineOptions): void {
  program
    .command("blame")
    .description("find the sessions that wrote a file or a line")
    .argument("<file[:line]>")
    .option("--limit <n>", "how many to print; 0 for all", wholeNumber)
    .option(...JSON_OPTION)
    .addHelpText(
      "after",
      examples({
        "blame src/retry.ts": "who edited it, then who read it",
        "blame src/retry.ts:42": "and the prompt behind a line",
      }),
    )
    .action((place: string, { limit, json }: JsonOption & { limit?: number }) =>
      withIndex(engineOptions, async (context) => {
        // Compilers and editors give file:line:column.
        const [, file = place, line] = /^(.+?):(\d+)(?::\d+)?$/s.exec(place) ?? [];
        const blame = await context.engine.blame({
          path: absolutePath(file),
          line: line ? Number(line) : undefined,
          limit,
        });
        const { total, sessions, note } = blame;
        await answer(context, json, {
          json: blame,
          none: total === 0 && (note ?? `No session touched ${file}.`),
          async print() {
            await printLines(blameLines(sessions, outputWidth()));
            if (note) warn(`\n${note}`);
            if (sessions.length < total) warn(`\nThe first ${sessions.length} of ${total}. Add --limit 0 for all.`);
          },
        });
      }),
    );
}

function blameLines(rows: BlameRow[], width: number): Line[] {
  const blocks = sessionRows(rows, { width, withIds: true });
  return paragraphs(
    rows.map(({ evidence, prompt }, index) => [
      ...(blocks[index] ?? []),
      clip(
        ["  ", (evidence === "read" ? dim : good)(EVIDENCE[evidence]), prompt && dim(" when asked: "), prompt],
        width,
      ),
    ]),
  );
}
