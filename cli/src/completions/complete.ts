import { type Engine, oneLine } from "@leftoff/shared";
import type { Command, Option } from "commander";
import { shortIds } from "../views/rows";

type Candidates = [value: string, description?: string][] | ":files" | ":folders";

const RECENT_SESSIONS = 30;

/** What may follow the words typed so far, from the command definitions. The last word is the unfinished one. */
export async function complete(program: Command, engine: Engine, words: string[]): Promise<string> {
  const word = words.at(-1) ?? "";
  const candidates = await candidatesFor(program, engine, words.slice(0, -1), word);
  if (typeof candidates === "string") return candidates;
  return candidates
    .filter(([value]) => value.startsWith(word))
    .map((candidate) => candidate.map((text = "") => oneLine(text)).join("\t"))
    .join("\n");
}

async function candidatesFor(program: Command, engine: Engine, before: string[], word: string): Promise<Candidates> {
  const command = program.commands.find((each) => each.name() === before[0]) ?? program;
  const help = command.createHelp();
  const takingValue = (flag: string | undefined): Option | undefined =>
    command.options.find((option) => option.required && option.long === flag);

  const option = takingValue(before.at(-1));
  if (option) return valuesFor(engine, /<(.*)>/.exec(option.flags)?.[1], option.argChoices, word);
  if (word.startsWith("-")) return help.visibleOptions(command).map((each) => [each.long ?? "", each.description]);
  if (command === program) {
    return before.length > 0 && before.join() !== "help"
      ? []
      : help.visibleCommands(program).map((each) => [each.name(), each.description()]);
  }
  const operands = before.slice(1).filter((each, index) => !each.startsWith("--") && !takingValue(before[index]));
  const last = command.registeredArguments.at(-1);
  const argument = command.registeredArguments[operands.length] ?? (last?.variadic ? last : undefined);
  const isTag = argument?.name() === "name" && command.name().endsWith("tag");
  return valuesFor(engine, isTag ? "tag" : argument?.name(), argument?.argChoices, word);
}

/** `kind` is the placeholder in the definition, as in `--in <dir>`. */
async function valuesFor(engine: Engine, kind = "", choices: string[] | undefined, word: string): Promise<Candidates> {
  if (choices) return choices.map((choice) => [choice]);
  if (kind === "dir") return ":folders";
  if (kind === "file" || kind === "file[:line]") return ":files";
  if (kind === "agent") return (await engine.agents()).map(({ id, name }) => [id, name]);
  if (kind === "tag") return (await engine.facets({})).tags.map(({ name }) => [name]);
  if (kind === "project") return (await engine.facets({})).projects.map(({ name, path }) => [name, path]);
  if (kind !== "id") return [];
  const { sessions } = await engine.search({
    query: "",
    folders: [process.cwd()],
    ...(word ? { all: true, limit: 0 } : { limit: RECENT_SESSIONS }),
  });
  const ids = shortIds(sessions.map((session) => session.id));
  return sessions.map(({ id, title }, index) => [ids[index]?.startsWith(word) ? ids[index] : id, title]);
}
