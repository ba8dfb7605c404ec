import { Argument, type Command } from "commander";
import { COMPLETION_SCRIPTS } from "../completions/scripts";
import { complete } from "../completions/complete";
import type { Runtime } from "../runtime";
import { printText, write } from "../terminal/output";
import { withEngine } from "../with-engine";

export function addIntegrationCommands(program: Command, { engineOptions, loadMcpServer }: Runtime): void {
  program
    .command("completions")
    .description("print the completion script for a shell")
    .addArgument(new Argument("<shell>").choices(Object.keys(COMPLETION_SCRIPTS)))
    .addHelpText(
      "after",
      `
Set-up:
  eval "$(leftoff completions bash)"   # in ~/.bashrc
  eval "$(leftoff completions zsh)"    # in ~/.zshrc, after compinit
  leftoff completions fish | source    # in ~/.config/fish/config.fish`,
    )
    .action((shell: keyof typeof COMPLETION_SCRIPTS) => write(COMPLETION_SCRIPTS[shell]));

  program
    .command("__complete", { hidden: true })
    .argument("[words...]")
    .action((words: string[]) =>
      withEngine(engineOptions, async (engine) => printText(await complete(program, engine, words))),
    );

  program
    .command("mcp")
    .description("serve your history to an agent, over MCP on stdio")
    .addHelpText(
      "after",
      "\nSet-up:\n  claude mcp add --scope user leftoff -- leftoff mcp\n  codex mcp add leftoff -- leftoff mcp",
    )
    .action(async () => {
      const { serveMcp } = await loadMcpServer();
      await serveMcp(engineOptions, { cwd: process.cwd(), version: program.version() ?? "" });
    });
}
