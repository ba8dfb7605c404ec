import { type ActionRequest, type EngineOptions, LeftoffError, type ResumeChoices } from "@leftoff/shared";
import { type Command, Option } from "commander";
import { absolutePath } from "../terminal/input";
import { type EffectOptions, perform } from "./effects";
import { examples, ID_ARGUMENT, JSON_OPTION } from "./parsing";
import { withIndex, withSession } from "./with-index";

interface LaunchOptions extends EffectOptions, Omit<ResumeChoices, "folder"> {
  in?: string;
}

interface ResumeOptions extends LaunchOptions {
  last?: boolean;
  copy?: boolean;
  goToRunning?: boolean;
}

export function addResumeCommands(program: Command, engineOptions: EngineOptions): void {
  withLaunchOptions(
    program
      .command("resume")
      .description("resume a session in its folder, with its agent")
      .argument("[id]", ID_ARGUMENT[1])
      .option("--last", "resume this project's latest session instead")
      .addOption(new Option("--copy", "copy the command, and start nothing").conflicts(["last", "print"]))
      .addOption(
        new Option("--go-to-running", "bring forward where it is running").conflicts(["last", "print", "copy"]),
      ),
  )
    .addHelpText(
      "after",
      examples({
        "resume 3f2a": "hand this terminal to the agent",
        "resume 3f2a --in ~/code/shop": "the project has moved",
        "resume --last --print": "only print the command",
      }),
    )
    .action((id: string | undefined, options: ResumeOptions) => resume(engineOptions, id, options));

  withLaunchOptions(
    program
      .command("fork")
      .description("start a copy of a session, leaving the original as it is")
      .argument(...ID_ARGUMENT)
      .option("--from <message-id>", "keep the conversation only up to the exchange that holds this message"),
  )
    .addHelpText(
      "after",
      examples({ "fork 3f2a": "all of it", "fork 3f2a --from MESSAGE_ID": "an id from show or search --session" }),
    )
    .action((id: string, options: LaunchOptions & { from?: string }) =>
      withSession(engineOptions, id, ({ engine }, session) =>
        perform(engine, { type: "fork", session, messageId: options.from, ...choicesOf(options) }, options),
      ),
    );

  withLaunchOptions(
    program
      .command("continue")
      .description("carry on in another agent, from the hand-over note")
      .argument(...ID_ARGUMENT)
      .option("--in-agent <agent>", "such as claude or codex; the same agent gives a fresh session"),
  )
    .addHelpText("after", examples({ "continue 3f2a --in-agent codex": "after a usage limit or a full context" }))
    .action((id: string, options: LaunchOptions & { inAgent?: string }) =>
      withSession(engineOptions, id, ({ engine }, session) =>
        perform(engine, { type: "continue", session, inAgent: options.inAgent, ...choicesOf(options) }, options),
      ),
    );
}

function withLaunchOptions(command: Command): Command {
  return command
    .option("--in <dir>", "use this folder, and remember it if the old one is gone", absolutePath)
    .option("--recreate-worktree", "recreate a removed worktree from its branch")
    .option("--switch-branch", "switch the folder to the session's branch first")
    .option("--no-switch-branch", "stay on the current branch")
    .option("--unarchive", "unarchive it in the agent first")
    .option("--even-if-running", "go ahead although it is open elsewhere")
    .option("--print", "print the command, and start nothing")
    .option(JSON_OPTION[0], "with --print, print {command, args, cwd, env}");
}

function choicesOf(options: LaunchOptions): ResumeChoices {
  const { recreateWorktree, switchBranch, unarchive, evenIfRunning, print } = options;
  return { folder: options.in, recreateWorktree, switchBranch, unarchive, evenIfRunning, print };
}

function resume(engineOptions: EngineOptions, id: string | undefined, options: ResumeOptions): Promise<void> {
  if ((id === undefined) === !options.last) {
    throw new LeftoffError(
      'Give either a session id or --last. "leftoff list" shows ids, and "leftoff" opens the picker.',
    );
  }
  const type = options.goToRunning ? "go-to-running" : options.copy ? "copy-resume-command" : "resume";
  return withIndex(engineOptions, async ({ engine }) => {
    const target: ActionRequest =
      id === undefined
        ? { type: "resume-last", folders: [process.cwd()] }
        : { type, session: await engine.session({ id }) };
    await perform(engine, { ...target, ...choicesOf(options) }, options);
  });
}
