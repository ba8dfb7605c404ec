import type { Session, SessionDetails, SessionRef } from "../api";
import { commandLine, quote, shellOf } from "../base/shell";
import type { Library } from "../store/library";
import { sessionDetails } from "../work/details";
import * as git from "../work/session-git";
import { renderNote } from "./handover/note";
import { isFolder, localFolder } from "./resume/folder";
import { launcherFor } from "./resume/launcher";

const PART_TIMEOUT_MS = 5000;

/** Undefined when the part fails or is not ready in time. */
async function inTime<Value>(part: Promise<Value>): Promise<Value | undefined> {
  let timer: NodeJS.Timeout | undefined;
  const deadline = new Promise<undefined>((resolve) => (timer = setTimeout(resolve, PART_TIMEOUT_MS, undefined)));
  const value = await Promise.race([part.catch(() => undefined), deadline]);
  clearTimeout(timer);
  return value;
}

/** The agent's own command, where it works as things are. Writing a note repairs nothing. */
async function directCommand(library: Library, session: Session): Promise<string | undefined> {
  const { agent, transcript, facts } = library.source(session);
  const { environment } = library;
  const cwd = localFolder(library, session, session.cwd);
  if (session.kept || !isFolder(cwd)) return undefined;
  const invocation = await agent.resume?.({ transcript, facts, cwd, title: session.title, environment });
  if (!invocation || "refused" in invocation) return undefined;
  const launcher = await launcherFor(library, session, { agent, use: "resume", print: true });
  return commandLine(launcher.launch(invocation, cwd), shellOf(environment));
}

/** The recap holds only the start of a long answer, and what comes next is said at its end. */
async function detailsOf(library: Library, session: Session): Promise<SessionDetails> {
  const details = await sessionDetails(library, session);
  const { messages } = await library.transcript({ session, offset: -10, kinds: ["text"], maxLength: 50_000 });
  const lastAnswer = messages.findLast(({ role }) => role === "agent")?.text ?? details.recap.lastAnswer;
  return { ...details, recap: { ...details.recap, lastAnswer } };
}

export async function handoverNote(
  library: Library,
  request: { session: SessionRef; query?: string },
): Promise<string> {
  const session = library.session(request.session);
  const [status, unpushed, worktrees, pullRequest, command, details] = await Promise.all([
    inTime(git.gitStatus(library, request)),
    inTime(git.unpushedCommits(library, request)),
    inTime(git.worktrees(library, request)),
    inTime(git.pullRequest(library, request)),
    inTime(directCommand(library, session)),
    inTime(detailsOf(library, session)),
  ]);
  const verb = library.source(session).agent.resume ? "resume" : "continue";
  const resumeCommand = command ?? `leftoff ${verb} ${quote(session.id, shellOf(library.environment))}`;
  return renderNote({
    session,
    details,
    resumeCommand,
    query: request.query,
    status,
    unpushed,
    worktrees,
    pullRequest,
  });
}
