import { Command, InvalidArgumentError, type ParseOptionsResult } from "commander";

const LOOKS_LIKE_A_FLAG = /^(-h$|--\w[\w-]*(=|$))/;

/**
 * In free text, a word with one leading dash is text: `-project:shop`, `rm -rf`. So Leftoff has no short flags, and
 * only an unknown `--word` is a mistake.
 */
export class TextCommand extends Command {
  override createCommand(name?: string): Command {
    return new TextCommand(name);
  }

  override parseOptions(args: string[]): ParseOptionsResult {
    const { operands, unknown } = super.parseOptions(args);
    const forSubcommand = this.commands.some((command) => command.name() === operands[0]);
    if (forSubcommand || !this.registeredArguments.at(-1)?.variadic) return { operands, unknown };
    const end = unknown.includes("--") ? unknown.indexOf("--") : unknown.length;
    const flags = unknown.slice(0, end).filter((word) => LOOKS_LIKE_A_FLAG.test(word));
    if (flags.length === 0) return { operands: [...operands, ...unknown.toSpliced(end, 1)], unknown: [] };
    this.showHelpAfterError(`To use it as text, put -- before it.`);
    return { operands, unknown: flags };
  }
}

export function wholeNumber(text: string): number {
  if (!/^\d{1,9}$/.test(text)) throw new InvalidArgumentError("Give a whole number, such as 20.");
  return Number(text);
}

/** Help text from arguments and what they do. */
export function examples(meanings: Record<string, string>): string {
  const width = Math.max(...Object.keys(meanings).map((args) => args.length));
  const lines = Object.entries(meanings).map(([args, meaning]) => `  leftoff ${args.padEnd(width)}  # ${meaning}`);
  return `\nExamples:\n${lines.join("\n")}`;
}

export const JSON_OPTION = ["--json", "print JSON"] as const;
export const ID_ARGUMENT = ["<id>", "a session id, or an unambiguous prefix of one"] as const;

export interface JsonOption {
  json?: boolean;
}
