import { commandLine, shellNamed, type Launch } from "@leftoff/shared";

const KNOWN_SHELLS = /(^|[\\/])(sh|bash|dash|ksh|zsh|fish|pwsh|powershell)(\.exe)?$/i;
/** Text typed ahead of the shell's prompt is cut at 1,024 bytes on macOS. */
const MAX_LINE_BYTES = 1000;

/**
 * The line to type into the user's shell, whose start-up files are what put most agents on the PATH. There is none when
 * typing is not safe: a line editor acts on tabs and control characters even between quotes.
 */
export function typedLine(launch: Launch, shellProgram: string): string | undefined {
  if (!KNOWN_SHELLS.test(shellProgram)) return undefined;
  const line = commandLine(launch, shellNamed(shellProgram, process.platform));
  return /\p{Cc}/u.test(line) || Buffer.byteLength(line) > MAX_LINE_BYTES ? undefined : line;
}
