import { describeNoHistory, messageOf, plural } from "@leftoff/shared";
import type { Check, CleanReport, EngineOptions, ImportReport, IndexStatus } from "@leftoff/shared";
import { type Command, Option } from "commander";
import { absolutePath } from "../terminal/input";
import { clip, indent, type Line, paragraphs, type Span, table, wrap } from "../terminal/line";
import { outputWidth, printJson, printLines, printText, warn } from "../terminal/output";
import { bad, caution, dim, good } from "../terminal/style";
import { shortIds } from "../views/rows";
import { section } from "../views/session";
import { withEngine } from "../with-engine";
import { finishEmbedding } from "./meaning";
import { examples, JSON_OPTION, type JsonOption } from "./parsing";
import { answer, refresh, withIndex } from "./with-index";

const SOURCE_NAMES: Record<ImportReport["source"], string> = { agr: "agr", vscode: "VS Code" };
const SIGNS: Record<Check["level"], Span> = { ok: good("✓"), info: dim("·"), problem: bad("✗") };

export function addUpkeepCommands(program: Command, engineOptions: EngineOptions): void {
  program
    .command("index")
    .description("bring the index and the kept copies up to date")
    .option("--rebuild", "read everything again; marks and kept copies stay")
    .option(...JSON_OPTION)
    .addHelpText("after", examples({ index: "other commands do this as they go" }))
    .action(({ rebuild, json }: JsonOption & { rebuild?: boolean }) =>
      withEngine(engineOptions, async (engine) => {
        const status = await refresh(engine, { mode: "wait", rebuild });
        const { sessions, skippedLines, skippedFiles } = status;
        await (json ? printJson({ sessions, skippedLines, skippedFiles }) : printText(describeIndex(status)));
        if (sessions === 0) warn(describeNoHistory(await engine.agents()));
        await finishEmbedding(engine);
      }),
    );

  program
    .command("doctor")
    .description("check the agents' folders, the index and the programs")
    .option(...JSON_OPTION)
    .addHelpText("after", examples({ doctor: "when a session is missing" }))
    .action(({ json }: JsonOption) =>
      withEngine(engineOptions, async (engine) => {
        // The check is needed most when indexing fails.
        await refresh(engine).catch((error: unknown) => warn(`Cannot index: ${messageOf(error)}`));
        const { sections } = await engine.diagnostics();
        const problems = sections.flatMap(({ checks }) => checks).filter(({ level }) => level === "problem").length;
        if (json) return printJson({ problems, sections });
        const blocks = sections.map(({ title, checks }) => section(title, checks.flatMap(checkLines)));
        await printLines(paragraphs([...blocks, [[problems ? `${plural(problems, "problem")}.` : "No problems."]]]));
      }),
    );

  program
    .command("clean")
    .description("report empty sessions, and marks whose sessions are gone")
    .option("--prune", "remove those marks; no transcript is ever deleted")
    .option(...JSON_OPTION)
    .addHelpText("after", examples({ clean: "only look", "clean --prune": "then tidy" }))
    .action(({ prune, json }: JsonOption & { prune?: boolean }) =>
      withIndex(engineOptions, async (context) => {
        const report = await context.engine.clean({ prune });
        await answer(context, json, { json: report, print: () => printLines(cleanLines(report)) });
      }),
    );

  program
    .command("import")
    .description("bring in agr's tags and titles, and sessions archived in VS Code")
    .addOption(new Option("--from <source>", "only this source").choices(Object.keys(SOURCE_NAMES)))
    .option("--state-file <file>", "also read this state.vscdb of an editor", absolutePath)
    .option(...JSON_OPTION)
    .addHelpText("after", examples({ import: "from both", "import --from agr": "from ~/.agr" }))
    .action(({ from, stateFile, json }: JsonOption & { from?: ImportReport["source"]; stateFile?: string }) =>
      withIndex(engineOptions, async (context) => {
        const stateFiles = stateFile ? [stateFile] : undefined;
        const imports = await context.engine.importMarks({ sources: from && [from], stateFiles });
        await answer(context, json, { json: { imports }, print: () => printLines(imports.flatMap(importLines)) });
      }),
    );
}

function describeIndex({ sessions, skippedLines, skippedFiles }: IndexStatus): string {
  const skipped = `Skipped ${plural(skippedLines, "line")} and ${plural(skippedFiles, "file")}: see "leftoff doctor".`;
  return `${plural(sessions, "session")} indexed. ${skippedLines + skippedFiles > 0 ? skipped : ""}`;
}

function checkLines({ level, text, advice }: Check): Line[] {
  const width = outputWidth() - 4;
  return [
    ...wrap([text], width).map((line, index) => [index === 0 ? SIGNS[level] : " ", " ", ...line]),
    ...(advice ? indent(wrap([(level === "problem" ? caution : dim)(advice)], width)) : []),
  ];
}

function cleanLines({ emptySessions, orphanedMarks, pruned }: CleanReport): Line[] {
  if (emptySessions.length + orphanedMarks.length === 0) return [["Nothing to clean."]];
  const ids = shortIds(emptySessions.map((session) => session.id));
  const empty = table(emptySessions.map((row, index) => [[dim(ids[index] ?? "")], [row.agentName], [row.project]]));
  const orphans = table(orphanedMarks.map(({ agent, id }) => [[dim(id)], [agent]]));
  const next = pruned ? "Removed those marks." : "Remove those marks with: leftoff clean --prune";
  return paragraphs([
    section(`${plural(empty.length, "empty session")}, hidden from lists`, empty),
    section(`Marks on ${plural(orphans.length, "session that is", "sessions that are")} gone`, orphans),
    orphans.length > 0 ? [[next]] : [],
  ]).map((line) => clip(line, outputWidth()));
}

function importLines({ source, paths, tags, names, archived }: ImportReport): Line[] {
  const counts =
    source === "agr" ? `${plural(tags, "tag")} and ${plural(names, "name")}` : plural(archived, "archived session");
  const summary = paths.length > 0 ? `imported ${counts} from` : "nothing found to import.";
  return [[`${SOURCE_NAMES[source]}: ${summary}`], ...indent(paths.map((file) => [dim(file)]))];
}
