import { isLeftoffError, messageOf } from "@leftoff/shared";
import { CommanderError } from "commander";
import { createProgram } from "./program";
import type { Runtime } from "./runtime";
import { EXIT, warn } from "./terminal/output";

export async function main(args: string[], runtime: Runtime): Promise<void> {
  for (const stream of [process.stdout, process.stderr]) stream.on("error", endOnWriteError);
  try {
    await createProgram(runtime).parseAsync(args, { from: "user" });
  } catch (error) {
    // Commander has already printed its help, version or complaint.
    if (error instanceof CommanderError && error.exitCode === 0) return;
    if (!(error instanceof CommanderError)) warn(`leftoff: ${describeError(error)}`);
    process.exitCode = EXIT.error;
  }
}

function describeError(error: unknown): string {
  if (isLeftoffError(error)) return messageOf(error);
  if (process.env.LEFTOFF_DEBUG && error instanceof Error) return error.stack ?? error.message;
  return `${messageOf(error)}\nRun "leftoff doctor" to check the set-up, or set LEFTOFF_DEBUG=1 for a stack trace.`;
}

/** A reader that has seen enough, such as `head`, is not a fault. */
function endOnWriteError(error: NodeJS.ErrnoException): never {
  if (error.code === "EPIPE") process.exit();
  warn(`leftoff: Cannot write the output: ${error.message}.`);
  process.exit(EXIT.error);
}
