import type { Action, ActionRequest, Effect, Launch, Session } from "../api";
import { refOf } from "../base/session-ref";

export type Question = Extract<Effect, { kind: "choose" }>;

/** A request that ends in a command. A choice repeats it with one more answer. */
export type OpenRequest = Extract<ActionRequest, { type: "resume" | "fork" | "continue" | "copy-resume-command" }>;

export function ask(message: string, choices: (Action | false | undefined)[]): Question {
  return { kind: "choose", message, choices: choices.filter((choice) => !!choice) };
}

export function choice(id: string, title: string, request: ActionRequest): Action {
  return { id, title, group: "continue", request };
}

export function isQuestion(outcome: object): outcome is Question {
  return "kind" in outcome && outcome.kind === "choose";
}

export function launching(session: Session, launch: Launch): Extract<Effect, { kind: "launch" }> {
  return { kind: "launch", launch, title: session.title, session: refOf(session), startedIn: session.startedIn };
}
