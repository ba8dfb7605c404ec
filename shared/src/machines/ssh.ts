/** Runs ssh and rsync as the user has set them up, but never so that they ask anything. */
import type { Environment } from "../base/environment";
import { LeftoffError } from "../base/errors";
import { HOUR_MS } from "../base/period";
import { runProgram, type RunResult } from "../base/programs";
import { oneLine, printable, truncate } from "../base/text";

export interface Link {
  environment: Environment;
  host: string;
}

/** In batch mode an unknown host key is refused. A master connection is used if there is one, but none is left behind. */
export const SSH_OPTIONS = [
  "-TCax",
  "-oBatchMode=yes",
  "-oConnectTimeout=15",
  "-oServerAliveInterval=15",
  "-oControlMaster=no",
  "-oClearAllForwardings=yes",
  "-oRemoteCommand=none",
];
/** A jump host's ssh does not inherit batch mode. */
export const NO_PROMPTS = { SSH_ASKPASS_REQUIRE: "never" };
export const DISK_FULL = "The disk is full. Free some space, and sync again.";

/** Starts our lines, since the far shell's start-up files may print their own. */
const MARK = "leftoff-output-follows";

export function explainFailure({ host }: Link, { outcome, stderr }: RunResult): LeftoffError {
  const said = truncate(oneLine(printable(stderr.trim().split("\n")[0] ?? "")), 200) || "it gave no reason";
  const causes: [RegExp, string][] = [
    [/No space left|quota exceeded/i, DISK_FULL],
    [
      /IDENTIFICATION HAS CHANGED/,
      `The host key of ${host} has changed. Run \`ssh ${host}\` in a terminal, and find out why before you trust it.`,
    ],
    [
      /Host key verification failed/,
      `The host key of ${host} is not known yet. Run \`ssh ${host}\` in a terminal once, and check the key.`,
    ],
    [
      /Permission denied \(|Too many authentication failures/,
      `${host} refused the key. Leftoff never asks for a password: load a key with ssh-add, or install one with \`ssh-copy-id ${host}\`.`,
    ],
    [
      /Could not resolve|connect to host|kex_exchange_identification|banner exchange/,
      `${host} cannot be reached (${said}). Check that it is on, and that \`ssh ${host}\` works.`,
    ],
    [
      /closed|Broken pipe|Connection reset|timeout|not responding/i,
      `The connection to ${host} was cut. Nothing is lost: the next sync goes on from here.`,
    ],
  ];
  const text = outcome === "timeout" ? "timeout" : stderr;
  const known = causes.find(([pattern]) => pattern.test(text))?.[1];
  return new LeftoffError(known ?? `Syncing with ${host} failed: ${said}. Check that \`ssh ${host}\` works.`);
}

/** The script goes to `sh` on its input, so the far login shell, of whatever kind, parses none of it. */
export async function runThere(link: Link, script: string): Promise<RunResult & { lines: string[] }> {
  const result = await runProgram("ssh", [...SSH_OPTIONS, "--", link.host, "sh"], {
    environment: link.environment,
    env: NO_PROMPTS,
    input: `echo; echo ${MARK}; cd || exit\n${script}\n`,
    timeoutMs: HOUR_MS / 4,
  });
  const lines = result.stdout.split("\n");
  // 255 is ssh's own.
  if (result.outcome === "timeout" || (result.exitCode ?? 255) === 255 || !lines.includes(MARK))
    throw explainFailure(link, result);
  return { ...result, lines: lines.slice(lines.indexOf(MARK) + 1) };
}
