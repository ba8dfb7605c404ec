import { commandLine, environmentOf, LeftoffError, quote, shellOf } from "@leftoff/shared";
import type { Action, ActionRequest, Effect, Engine } from "@leftoff/shared";
import { carryOutQuietly } from "../terminal/desktop";
import { launch } from "../terminal/launch";
import { indent, render, table } from "../terminal/line";
import { isInteractive, printJson, printText, warn } from "../terminal/output";
import { ask, choose, confirm, withInput } from "../terminal/input";
import { shortIds } from "../views/rows";
import type { JsonOption } from "./parsing";

export interface EffectOptions extends JsonOption {
  print?: boolean;
}

export async function perform(engine: Engine, request: ActionRequest, options: EffectOptions): Promise<void> {
  let effect = await engine.perform(request);
  while (effect.kind === "choose") {
    if (options.json || effect.choices.length === 0 || !isInteractive())
      throw new LeftoffError(describeChoices(effect));
    const choice = await choose(effect.message, effect.choices);
    if (choice.confirm) await confirm(choice.confirm);
    effect = await engine.perform(withInput(choice, choice.input ? await ask(`${choice.input.prompt}:`) : ""));
  }
  if (effect.kind !== "launch") {
    const message = await carryOutQuietly(effect);
    return options.json ? printJson({ message }) : printText(message);
  }
  if (!options.print) {
    await engine.close();
    return launch(effect);
  }
  if (effect.warning) warn(effect.warning);
  await (options.json ? printJson(effect.launch) : printText(commandLine(effect.launch, shellOf(environmentOf()))));
}

/** Where nobody can be asked, each way through is named by the command that takes it. */
function describeChoices({ message, choices }: Extract<Effect, { kind: "choose" }>): string {
  const shell = shellOf(environmentOf());
  const rows = choices.flatMap((choice) => {
    const words = argumentsFor(choice)?.map((word) => quote(word, shell));
    return words ? [[[choice.title], [`leftoff ${words.join(" ")}`]]] : [];
  });
  return [message, ...indent(table(rows)).map(render)].join("\n");
}

function argumentsFor({ request, input }: Action): string[] | undefined {
  const [id = "--last"] = "session" in request ? shortIds([request.session.id]) : [];
  if (request.type === "copy-handover") return ["handover", id];
  if (request.type === "go-to-running") return ["resume", id, "--go-to-running"];
  const { type } = request;
  if (
    type !== "resume" &&
    type !== "resume-last" &&
    type !== "copy-resume-command" &&
    type !== "fork" &&
    type !== "continue"
  )
    return undefined;
  const folder = input?.field === "folder" ? "DIR" : request.folder;
  return [
    [type === "fork" || type === "continue" ? type : "resume", id],
    request.type === "fork" && request.messageId && ["--from", request.messageId],
    request.type === "continue" && ["--in-agent", request.inAgent ?? "NAME"],
    folder && ["--in", folder],
    request.recreateWorktree && "--recreate-worktree",
    request.switchBranch !== undefined && (request.switchBranch ? "--switch-branch" : "--no-switch-branch"),
    request.unarchive && "--unarchive",
    request.evenIfRunning && "--even-if-running",
    (request.print || type === "copy-resume-command") && "--print",
  ].flatMap((words) => words || []);
}
