import { describeNoHistory } from "@leftoff/shared";
import type { Engine, EngineOptions, IndexStatus, RefreshRequest, Session } from "@leftoff/shared";
import { EXIT, printJson, warn } from "../terminal/output";
import { progressBar } from "../terminal/progress";
import { withEngine } from "../with-engine";

export interface Context {
  engine: Engine;
  status: IndexStatus;
}

export async function refresh(engine: Engine, request: RefreshRequest = { mode: "if-free" }): Promise<IndexStatus> {
  const bar = progressBar();
  const status = await engine.refresh(request, { onProgress: bar.indexing }).finally(bar.clear);
  status.notices.forEach((notice) => warn(notice));
  return status;
}

/** A plain command brings the index up to date first, unless another process is doing so. */
export function withIndex(options: EngineOptions, work: (context: Context) => Promise<void>): Promise<void> {
  return withEngine(options, async (engine) => work({ engine, status: await refresh(engine) }));
}

export function withSession(
  options: EngineOptions,
  id: string,
  work: (context: Context, session: Session) => Promise<void>,
): Promise<void> {
  return withIndex(options, async (context) => work(context, await context.engine.session({ id })));
}

export function indexingField({ status }: Context): { indexing?: true } {
  return status.indexing ? { indexing: true } : {};
}

interface Answer {
  json: object;
  print: () => Promise<void>;
  /** Set when nothing was found: what to say about it. */
  none?: string | false;
}

/** Prints a command's result in the form that was asked for, and sets the exit code. */
export async function answer(context: Context, asJson: boolean | undefined, result: Answer): Promise<void> {
  const { engine, status } = context;
  if (result.none) process.exitCode = EXIT.none;
  if (asJson) await printJson({ ...result.json, ...indexingField(context) });
  else if (!result.none) await result.print();

  if (result.none && status.sessions === 0 && !status.indexing) warn(describeNoHistory(await engine.agents()));
  else if (result.none && !asJson) warn(result.none);
  if (status.indexing && !asJson) warn("Another process is still indexing, so some sessions may be missing.");
}
