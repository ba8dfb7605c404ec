/** Asks a machine which agents' folders and databases it has. Its answers only choose among what the readers declare. */
import path from "node:path";
import type { Agent, History, HistoryDatabase } from "../agents/agent";
import { AGENTS } from "../agents/registry";
import { LeftoffError } from "../base/errors";
import { findProgram } from "../base/programs";
import { quoteForAnyShell } from "../base/shell";
import { homesBelow } from "../user/machines";
import { runThere, type Link } from "./ssh";

export interface FarHome {
  agent: Agent;
  history: History;
  /** From the user's home. */
  folder: string;
  /** A stamp changes with the file, and is empty where it cannot be told. */
  databases: { name: string; stamp: string; tables: HistoryDatabase["tables"] }[];
  setting?: string;
}

export interface Survey {
  userHome: string;
  hasSqlite: boolean;
  homes: FarHome[];
}

/** GNU's stat, then BSD's. An empty log comes and goes with every reader. */
const STAMP = `stamp() { [ -s "$1" ] && { stat -Lc '%s %y' "$1" || stat -Lf '%z %Fm' "$1"; }; }`;

function usualHomes(): FarHome[] {
  return AGENTS.flatMap((agent) => {
    const { history } = agent;
    if (!history) return [];
    return homesBelow("/", agent).map((home) => ({ agent, history, folder: path.relative("/", home), databases: [] }));
  });
}

/** An empty folder may be a disk that is not mounted. It is passed over, so its mirror stays as it is. */
function scriptFor({ folder, history }: FarHome, number: number): string {
  const quoted = quoteForAnyShell(`./${folder}`);
  const { databases = [], setting } = history;
  const steps = [
    `echo "folder ${number}"`,
    ...databases.map(
      ({ paths }) => `(cd ${quoted} && for f in ${paths.join(" ")}; do
        [ -f "$f" ] && echo "database ${number} $f|$(stamp "$f")$(stamp "$f-wal")"
      done)`,
    ),
    setting &&
      `cat ${quoted}/${setting.file} | tr -d '\\r\\n' | grep -oE ${quoteForAnyShell(setting.pattern)} | sed 's/^/setting ${number} /'`,
  ];
  return `if [ -d ${quoted} ] && [ -n "$(ls -A ${quoted}/)" ]; then\n${steps.filter(Boolean).join("\n")}\nfi 2>/dev/null`;
}

/** The far side's name counts only if it fits a declared path, with nothing but a plain name for each `*`. */
function databaseIn(line: string, { databases = [] }: History): FarHome["databases"] {
  const [name = "", stamp = ""] = line.split("|");
  const fits = (pattern: string): boolean =>
    new RegExp(`^${pattern.replaceAll(".", "\\.").replaceAll("*", "\\w[\\w.-]*")}$`).test(name);
  const declared = databases.find(({ paths }) => paths.some(fits));
  return declared ? [{ name, stamp, tables: declared.tables }] : [];
}

export async function survey(link: Link): Promise<Survey> {
  if (link.environment.platform === "win32")
    throw new LeftoffError("On Windows, Leftoff cannot sync over ssh. Keep a copy in sync, and add it with --folder.");
  for (const program of ["ssh", "rsync"]) {
    if (await findProgram(program, link.environment)) continue;
    throw new LeftoffError(
      `${program} is not installed on this machine. Install it, or add the machine with --folder.`,
    );
  }
  const usual = usualHomes();
  const programs = `for p in rsync sqlite3; do command -v $p >/dev/null && echo "has $p"; done`;
  const { lines } = await runThere(
    link,
    [`printf 'home %s\\n' "$HOME"`, programs, STAMP, ...usual.map(scriptFor)].join("\n"),
  );
  if (!lines.includes("has rsync"))
    throw new LeftoffError(`rsync is not installed on ${link.host}. Install it there, and try again.`);
  const after = (start: string): string[] =>
    lines.filter((line) => line.startsWith(start)).map((line) => line.slice(start.length));
  return {
    userHome: after("home ")[0] ?? "",
    hasSqlite: lines.includes("has sqlite3"),
    homes: usual.flatMap((home, number) =>
      lines.includes(`folder ${number}`)
        ? {
            ...home,
            databases: after(`database ${number} `).flatMap((line) => databaseIn(line, home.history)),
            setting: after(`setting ${number} `)[0],
          }
        : [],
    ),
  };
}
