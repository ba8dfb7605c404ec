import {
  type Engine,
  isLeftoffError,
  LeftoffError,
  messageOf,
  type MessageKind,
  type Session,
  type SessionRef,
} from "@leftoff/shared";
import * as z from "zod";
import { DEFAULT_MAX_TOKENS } from "./budget";

export interface ToolContext {
  engine: Engine;
  cwd: string;
  signal: AbortSignal;
  /** The session of each turn that has been shown, so that `read_turn` needs only the turn's id. */
  turns: Map<string, SessionRef>;
}

export interface Tool {
  name: string;
  description: string;
  input: z.ZodObject;
  /** It may start `gh`. */
  goesOnline?: true;
  run(input: never, context: ToolContext): Promise<object>;
}

const BUDGET = {
  max_tokens: z.int().min(200).max(20_000).default(DEFAULT_MAX_TOKENS).describe("Size limit of the result."),
};

export function tool<Shape extends z.ZodRawShape>(
  definition: Omit<Tool, "input" | "run"> & {
    input: Shape;
    run(input: z.infer<z.ZodObject<Shape>> & { max_tokens: number }, context: ToolContext): Promise<object>;
  },
): Tool {
  // Given a bare shape, the SDK would call zod/v4-mini, which esbuild 0.28 leaves uninitialised in this bundle.
  return { ...definition, input: z.object({ ...definition.input, ...BUDGET }) };
}

export const SESSION = z.string().describe("A session id from an earlier result, or a prefix of one.");
export const OFFSET = z.int().min(0).default(0).describe("How many to skip.");
export const HIDE = z
  .string()
  .default("")
  .describe("Comma-separated: thinking, inputs, outputs. Left out of both search and display.");
export const ROLE = z.enum(["user", "assistant", "all"]).default("all").describe("Whose messages to search.");
export const AUTHORS = { user: "you", assistant: "agent", all: "both" } as const;

export function limitOf(preset: number): z.ZodDefault<z.ZodInt> {
  return z.int().min(1).max(200).default(preset).describe("The most to return.");
}

export function truncateOf(preset: number): z.ZodDefault<z.ZodInt> {
  return z.int().min(0).default(preset).describe("Characters of each entry; 0 for as many as max_tokens allows.");
}

const HIDDEN_KINDS = new Map<string, MessageKind>([
  ["thinking", "thinking"],
  ["inputs", "tool-input"],
  ["outputs", "tool-output"],
]);

export function kindsWithout(hide: string): MessageKind[] {
  const names = hide.toLowerCase().match(/[^\s,]+/g) ?? [];
  const unknown = names.find((name) => !HIDDEN_KINDS.has(name));
  if (unknown)
    throw new LeftoffError(`"${unknown}" cannot be hidden. Use thinking, inputs or outputs, comma-separated.`);
  const shown = [...HIDDEN_KINDS].filter(([name]) => !names.some((hidden) => hidden === name));
  return ["text", "command", ...shown.map(([, kind]) => kind)];
}

export function findSession({ engine }: ToolContext, id: string): Promise<Session> {
  return engine.session({ id }).catch(advise("list_project_sessions and search_sessions give session ids."));
}

/** Adds this server's next step to one of the engine's errors. */
export function advise(advice: string): (cause: unknown) => never {
  return (cause) => {
    throw isLeftoffError(cause) ? new LeftoffError(`${messageOf(cause)} ${advice}`, { cause }) : cause;
  };
}
