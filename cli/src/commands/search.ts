import { dateAndTime, describeCorrection, describeTotal, LeftoffError, PARTIAL_NOTICE, plural } from "@leftoff/shared";
import { SEARCH_TIPS, SORT_TITLES, speakerOf, withCommas } from "@leftoff/shared";
import type { SearchRequest, SearchResult, Sort } from "@leftoff/shared";
import { type Command, Option } from "commander";
import type { Runtime } from "../runtime";
import { clip, indent, paragraphs, render, wrap } from "../terminal/line";
import { isInteractive, outputWidth, printLines, warn } from "../terminal/output";
import { bold, dim } from "../terminal/style";
import { describeNoMatch, matchLine, sessionList } from "../views/rows";
import { factLines } from "../views/session";
import { examples, JSON_OPTION, type JsonOption, wholeNumber } from "./parsing";
import { answer, type Context, withIndex } from "./with-index";

const PAGE_SIZE = 20;
const HIT_SNIPPET_LENGTH = 240;

interface SearchOptions extends JsonOption {
  exact?: boolean;
  case?: boolean;
  word?: boolean;
  regex?: boolean;
  here?: boolean;
  all?: boolean;
  match?: SearchRequest["match"];
  sort?: Sort;
  groupBy?: SearchRequest["groupBy"];
  limit?: number;
  offset?: number;
  complete?: boolean;
  session?: string;
}

export function addSearchCommands(program: Command, { engineOptions, loadPicker }: Runtime): void {
  const run = (words: string[], options: SearchOptions): Promise<void> =>
    withIndex(engineOptions, (context) => {
      const request = requestOf(words, options);
      return options.session
        ? printHits(context, request, options.session, options)
        : search(context, request, options);
    });

  withPageOptions(withSwitches(program))
    .usage("[options] [query...] | <command>")
    .argument("[query...]")
    .action(async (words: string[], options: SearchOptions) => {
      if (options.json || !isInteractive()) return run(words, options);
      const { pick } = await loadPicker();
      await pick(engineOptions, requestOf(words, options));
    });

  withPageOptions(withSwitches(program.command("search")))
    .description("search everything that was said and done")
    .argument("<query...>", "words and filters")
    .option("--session <id>", "list the hits in this one session, newest first")
    .option("--complete", "go on past the 3-second limit until everything is searched")
    .addHelpText("after", describeSyntax)
    .addHelpText(
      "after",
      examples({
        "search retry policy": "these words, in any form",
        "search '\"rate limit\"' -project:shop": "a phrase, outside one project",
        "search --regex 'E[A-Z]+RESET'": "a pattern",
        "search -- push --force": "after --, everything is text",
      }),
    )
    .action((words: string[], _, command: Command) => run(words, command.optsWithGlobals()));

  withPageOptions(program.command("list"))
    .description("list sessions: pinned, open, this folder, then recent")
    .argument("[filters...]", "filters, as in search")
    .addHelpText(
      "after",
      examples({ "list --here": "this repository", "list is:nearly-full --sort context": "sessions short of context" }),
    )
    .action((words: string[], _, command: Command) => run(words, command.optsWithGlobals()));
}

function withSwitches(command: Command): Command {
  return command
    .option("--exact", "take the whole query as one phrase")
    .option("--case", "match case")
    .option("--word", "match whole words")
    .option("--regex", "take the query as a regular expression")
    .addOption(
      new Option(
        "--match <words>",
        "best also lists near matches; all needs every word (default: best, or all with --json)",
      ).choices(["best", "all"]),
    );
}

function withPageOptions(command: Command): Command {
  return command
    .option("--here", "only this repository and its worktrees")
    .option("--all", "add archived, empty and scripted sessions")
    .addOption(new Option("--sort <order>", "the order").choices(Object.keys(SORT_TITLES)))
    .addOption(new Option("--group-by <section>", "how a list is sectioned").choices(["day", "project"]))
    .option("--limit <n>", `how many to print; 0 for all (default: ${PAGE_SIZE}, or 50 with --json)`, wholeNumber)
    .option("--offset <n>", "how many to skip", wholeNumber)
    .option(...JSON_OPTION);
}

function describeSyntax(): string {
  const facts = SEARCH_TIPS.map((tip) => ({ label: tip.example, value: tip.meaning }));
  return `\nIn a query:\n${indent(factLines(facts, outputWidth() - 2))
    .map(render)
    .join("\n")}`;
}

function requestOf(words: string[], options: SearchOptions): SearchRequest {
  const { exact, regex, here, all, sort, groupBy, offset, limit = options.json ? undefined : PAGE_SIZE } = options;
  const query = { query: words.join(" "), exact, regex, matchCase: options.case, wholeWord: options.word };
  const { match = options.json ? "all" : "best" } = options;
  return { ...query, match, folders: [process.cwd()], here, all, sort, groupBy, offset, limit };
}

async function search(context: Context, request: SearchRequest, options: SearchOptions): Promise<void> {
  let result = await context.engine.search(request);
  while (options.complete && result.continuation) {
    result = await context.engine.search({ ...request, continuation: result.continuation });
  }
  const { total, nearCount, sessions, partial, corrected, archivedCount, elsewhereCount } = result;
  if (result.meaningFailure) warn(result.meaningFailure);
  if (corrected && !options.json) warn(describeCorrection(corrected));
  const nothing =
    total > 0 ? pastTheEnd(total, "session") : request.query ? describeNoMatch(request, result) : "No sessions.";
  await answer(context, options.json, {
    json: { total, nearCount, sessions, partial, corrected, archivedCount, elsewhereCount },
    none: sessions.length === 0 && [nothing, ...leftOut(result)].join(" "),
    async print() {
      await printLines(sessionList(sessions, outputWidth()));
      const more = request.offset ? describePage(request, sessions.length, total) : describeTop(result);
      warn(`\n${[more, ...leftOut(result)].join(" ")}`);
    },
  });
  if (partial && !options.json) warn(`${PARTIAL_NOTICE} Add --complete to go on.`);
}

function describeTop(result: SearchResult): string {
  const shown = result.sessions.length;
  const count = describeTotal(result, shown).replace(/^top/, "Top");
  return shown < result.total ? `${count}. Add --offset ${shown} for more.` : `${count}.`;
}

function describePage({ offset = 0 }: SearchRequest, shown: number, total: number): string {
  const end = offset + shown;
  const range = `${withCommas(offset + 1)} to ${withCommas(end)} of ${withCommas(total)}.`;
  return end < total ? `${range} Use --offset ${end} for more.` : range;
}

function pastTheEnd(total: number, noun: string): string {
  return `--offset is past the end: ${plural(total, noun)} in all.`;
}

function leftOut({ archivedCount, elsewhereCount }: SearchResult): string[] {
  return [
    archivedCount > 0 && `${withCommas(archivedCount)} archived: add --all.`,
    elsewhereCount > 0 && `${withCommas(elsewhereCount)} in other projects: leave out --here.`,
  ].filter((note) => note !== false);
}

async function printHits(context: Context, request: SearchRequest, id: string, { json }: JsonOption): Promise<void> {
  if (!request.query.trim()) throw new LeftoffError("Give some words to look for in that session.");
  const session = await context.engine.session({ id });
  const page = await context.engine.hits({ ...request, session, snippetLength: HIT_SNIPPET_LENGTH });
  const width = outputWidth();
  const blocks = page.hits.map((hit) => [
    [hit.at && `${dateAndTime(hit.at)}  `, dim(hit.messageId), !!hit.repeats && `  ×${hit.repeats}`],
    ...indent(wrap(matchLine(speakerOf(hit, session.agentName), hit), width - 2)),
  ]);
  await answer(context, json, {
    json: page,
    none: page.hits.length === 0 && (page.total ? pastTheEnd(page.total, "hit") : "Nothing in that session matches."),
    async print() {
      await printLines(paragraphs([[clip([bold(session.title)], width)], ...blocks]));
      warn(`\n${describePage(request, page.hits.length, page.total)}`);
      warn(`  Read around one  leftoff show ${id} --around MESSAGE_ID`);
      warn(`  Fork from one    leftoff fork ${id} --from MESSAGE_ID`);
    },
  });
  if (page.partial && !json) warn(PARTIAL_NOTICE);
}
