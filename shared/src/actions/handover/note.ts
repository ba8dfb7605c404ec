import type { Lookup, Recap, Session, SessionDetails, SessionGitParts } from "../../api";
import { maskSecrets } from "../../base/secrets";
import { oneLine, plural, sliceWhole, truncate } from "../../base/text";
import { describePullRequest, describeStatus } from "../../present/git";
import { codeBlock, inlineCode, safeMarkdown } from "../../present/markdown";
import { describeContext, shortPath } from "../../present/session";
import { dateAndTime, shortDate } from "../../present/time";

/** Undefined where a part was not ready in time. */
export type NoteParts = {
  session: Session;
  details: SessionDetails | undefined;
  resumeCommand: string;
  query?: string;
} & { [Part in keyof SessionGitParts]: Lookup<SessionGitParts[Part]> | undefined };

type Line = string | false | null | undefined;

const NOT_AVAILABLE = "not available";
const ANSWER_LENGTH = 1200;

/** Text is masked before it is cut, since half a secret is no longer recognised. */
function brief(text: string, maxLength: number): string {
  return truncate(oneLine(maskSecrets(sliceWhole(text, 0, maxLength * 20))), maxLength);
}

function prose(text: string, maxLength = 120): string {
  // The dash keeps a leading fence from opening a block.
  return safeMarkdown(`- ${brief(text, maxLength)}`).slice(2);
}

function code(text: string, maxLength = 200): string {
  return inlineCode(brief(text, maxLength));
}

function fact(label: string, value: Line): Line {
  return value && `- **${label}:** ${value}`;
}

function section(title: string, lines: Line[]): Line {
  const body = lines.filter(Boolean).join("\n");
  return body && `## ${title}\n\n${body}`;
}

function firstFew<Item>(items: Item[], count: number, show: (item: Item) => string, total = items.length): string[] {
  const shown = items.slice(0, count).map(show);
  return total > shown.length ? [...shown, `and ${total - shown.length} more`] : shown;
}

function bullets(lines: string[], indent = ""): string {
  return lines.map((line) => `${indent}- ${line}`).join("\n");
}

function heading(session: Session): string {
  const { title, agentName, id, cwd, branch, lastActiveAt, context, compactions, live, kept } = session;
  const facts = [
    fact("Session", `${agentName}, ${code(id)}${live ? " (still open)" : kept ? " (kept copy)" : ""}`),
    fact("Folder", cwd && code(cwd, 1000)),
    fact("Branch", branch && code(branch)),
    fact("Last active", dateAndTime(lastActiveAt)),
    fact("Context", context && describeContext(context, compactions)),
  ];
  return `# Hand-over: ${prose(title)}\n\n${facts.filter(Boolean).join("\n")}`;
}

function recapLines({ goal, latestRequest, lastDone, lastAnswer, openTodos }: Recap): Line[] {
  const repeatsAnswer = lastDone && oneLine(lastAnswer ?? "").startsWith(oneLine(lastDone).replace(/…$/, ""));
  const todos = firstFew(openTodos, 8, (todo) => prose(todo.text));
  return [
    fact("Goal", goal && prose(goal, 500)),
    fact("Latest request", latestRequest !== goal && latestRequest && prose(latestRequest, 400)),
    fact("Last done", !repeatsAnswer && lastDone && prose(lastDone, 200)),
    todos.length > 0 && `- **Still to do:**\n${bullets(todos, "  ")}`,
  ];
}

/** A long answer keeps its start, which says what was done, and its end, which says or asks what is next. */
function quotedAnswer(answer: string): string {
  const text = maskSecrets(answer).trim();
  const ending = text.slice(text.lastIndexOf("\n\n") + 1).trim();
  const keepsEnding = text.length > ANSWER_LENGTH && ending.length < ANSWER_LENGTH / 3 && !/```|~~~/.test(ending);
  const room = ANSWER_LENGTH - (keepsEnding ? ending.length : 0);
  const lineEnd = text.lastIndexOf("\n", room);
  const start = sliceWhole(text, 0, lineEnd > room / 2 ? lineEnd : room).trimEnd();
  const parts = text.length <= ANSWER_LENGTH ? [text] : [start, "[…]", ...(keepsEnding ? [ending] : [])];
  return parts
    .map(safeMarkdown)
    .join("\n\n")
    .split("\n")
    .map((line) => `> ${line}`.trimEnd())
    .join("\n");
}

function fileLines({ files, session }: SessionDetails, query = ""): Line[] {
  const words = query
    .toLowerCase()
    .split(/[\s"]+/)
    .filter((word) => word.length > 2 && !/^[-#]|^\w+:/.test(word));
  const named = files.map((file) => ({ ...file, name: shortPath(file.path, session.cwd) }));
  const matched = named.filter(({ name }) => words.some((word) => name.toLowerCase().includes(word))).slice(0, 5);
  const edited = named.filter((file) => file.edited && !matched.includes(file));
  const show = (file: (typeof named)[number]): string =>
    `${code(file.name)} (${file.edited ? plural(file.edits, "edit") : "read"}${matched.includes(file) ? ", matches the search" : ""})`;
  if (matched.length + edited.length > 0) return [bullets(firstFew([...matched, ...edited], 10, show))];
  return [named.length > 0 && `None edited. Read: ${firstFew(named, 5, ({ name }) => code(name)).join(", ")}`];
}

/** The last run of each command, which is the one that says how it stands. */
function commandLines({ commands }: SessionDetails): string {
  const lastRuns = commands
    .slice(-50)
    .filter(({ text }, index, recent) => recent.findLastIndex((run) => run.text === text) === index);
  return bullets(lastRuns.slice(-6).map(({ text, failed }) => `${code(text, 110)}${failed ? " **failed**" : ""}`));
}

function gitLines({ session, status, unpushed, worktrees, pullRequest }: NoteParts): Line[] {
  const part = <Value>(label: string, lookup: Lookup<Value> | undefined, show: (value: Value) => Line): Line =>
    fact(
      label,
      !lookup
        ? NOT_AVAILABLE
        : lookup.kind === "ready"
          ? show(lookup.value)
          : `${NOT_AVAILABLE}. ${prose(lookup.message, 300)}`,
    );
  const linked = session.pullRequest && prose(session.pullRequest.url, 300);
  const pull =
    pullRequest?.kind === "ready" && pullRequest.value
      ? fact(
          "Pull request",
          `${describePullRequest(pullRequest.value)}: ${prose(pullRequest.value.title)}, ${prose(pullRequest.value.url, 300)}`,
        )
      : linked
        ? fact("Pull request", `${linked} (its state is ${NOT_AVAILABLE})`)
        : undefined;
  if (status?.kind === "unavailable" && status.reason !== "timeout") return [`- ${prose(status.message, 300)}`, pull];
  return [
    part("Status", status, (value) => prose(describeStatus(value), 300)),
    status?.kind === "ready" &&
      fact(
        "Uncommitted",
        firstFew(status.value.changedFiles, 8, (file) => `${code(file.path)} (${file.change})`).join(", "),
      ),
    part("Unpushed", unpushed, ({ commits, total }) =>
      firstFew(commits, 4, ({ sha, subject }) => `${code(sha.slice(0, 7))} ${prose(subject, 72)}`, total).join("; "),
    ),
    pull ?? part("Pull request", pullRequest, () => "none"),
    part("Worktrees", worktrees, (all) => {
      const ownFirst = [...all].sort((a, b) => Number(b.current) - Number(a.current));
      const show = ({ path, branch, current }: (typeof all)[number]): string =>
        `${code(path)} (${prose(branch ?? "detached")}${current ? ", this session's" : ""})`;
      return all.length > 1 && firstFew(ownFirst, 4, show).join(", ");
    }),
  ];
}

function relatedLines({ parent, forks, related }: SessionDetails): string {
  const ties = [
    ...(parent ? [{ session: parent, tie: "this is a fork of it" }] : []),
    ...forks.map((session) => ({ session, tie: "a fork of this" })),
    ...related.map(({ session, sharedFiles }) => ({ session, tie: plural(sharedFiles.length, "shared file") })),
  ].filter(({ session }, index, all) => all.findIndex((other) => other.session.id === session.id) === index);
  return bullets(
    firstFew(
      ties,
      5,
      ({ session, tie }) =>
        `${prose(session.title, 60)} (${session.agentName}, ${code(session.id)}, ${shortDate(session.lastActiveAt)}): ${tie}`,
    ),
  );
}

/** About a page of Markdown, with secrets masked. A section with nothing to say is left out. */
export function renderNote(parts: NoteParts): string {
  const { session, details, resumeCommand, query } = parts;
  const answer = details?.recap.lastAnswer;
  const sections = [
    heading(session),
    section(
      "Where it stands",
      details ? recapLines(details.recap) : [`The recap, files and commands are ${NOT_AVAILABLE}.`],
    ),
    section("Last answer", [answer && quotedAnswer(answer)]),
    details && section("Files", fileLines(details, query)),
    details && section("Recent commands", [commandLines(details)]),
    section("Git now", gitLines(parts)),
    details && section("Related sessions", [relatedLines(details)]),
    section("To resume", [codeBlock(maskSecrets(resumeCommand), "sh")]),
  ];
  return `${sections.filter(Boolean).join("\n\n")}\n`;
}
