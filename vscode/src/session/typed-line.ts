import { canBeTyped, commandLine, shellNamed, type Launch } from "@leftoff/shared";

const KNOWN_SHELLS = /(^|[\\/])(sh|bash|dash|ksh|zsh|fish|pwsh|powershell)(\.exe)?$/i;

/** The line to type into the user's shell, whose start-up files put most agents on the PATH. None when typing is not safe. */
export function typedLine(launch: Launch, shellProgram: string): string | undefined {
  if (!KNOWN_SHELLS.test(shellProgram)) return undefined;
  const line = commandLine(launch, shellNamed(shellProgram, process.platform));
  return canBeTyped(line) ? line : undefined;
}
