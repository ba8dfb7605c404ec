import type { Engine, Lookup, Session, SessionGitParts, SessionRef } from "../api";
import { branchState, describeCommits, headOf } from "../git/branch-state";
import { countUnpushed, listUnpushed } from "../git/history";
import { locate } from "../git/location";
import { mapLookup, ready, unavailable, valueOf } from "../git/lookup";
import { readGit } from "../git/run";
import { readStatus } from "../git/status";
import { recordedSubjects } from "../sessions/outline";
import type { Services } from "../sessions/services";
import { sessionPullRequests } from "./session-pull-requests";
import { branchOfSession, onAnotherMachine, recordedBranch, repositoryOfSession } from "./session-repository";

type Needs = Pick<Services, "environment" | "config" | "sessions" | "activities" | "index">;
type Part<Name extends keyof SessionGitParts> = Promise<Lookup<SessionGitParts[Name]>>;

const MOST_UNPUSHED = 20;
const MOST_COMMITS = 100;

async function ownCheckout({ cwd }: Session): Promise<string | null> {
  return valueOf(await locate(cwd))?.root ?? cwd;
}

async function branch(services: Needs, session: Session): Part<"branch"> {
  const repository = await repositoryOfSession(services, session);
  if (repository.kind !== "ready") return repository;
  const name = branchOfSession(session, repository.value);
  if (!name) return unavailable("detached", "Not on a branch.");
  const { commits } = services.activities.of(session);
  const own = await ownCheckout(session);
  const other = repository.value.worktrees.find((tree) => tree.branch === name && tree.path !== own && !tree.missing);
  const state = await branchState(repository.value, { name, since: session.startedAt, commits });
  return mapLookup(state, (value) => ({
    ...value,
    checkedOutIn: other?.path ?? null,
    ...(!recordedBranch(session) && { isAssumed: true }),
  }));
}

async function unpushed(services: Needs, session: Session): Part<"unpushed"> {
  const opened = await repositoryOfSession(services, session);
  if (opened.kind !== "ready") return opened;
  const repository = opened.value;
  const name = branchOfSession(session, repository);
  const head = name
    ? ready(headOf(repository, name))
    : await readGit(repository, ["rev-list", "--ignore-missing", "--max-count=1", "HEAD", "--"]);
  if (head.kind !== "ready") return head;
  if (!head.value) return ready({ total: 0, commits: [] });
  const listed = await listUnpushed(repository, head.value, MOST_UNPUSHED);
  if (listed.kind !== "ready") return listed;
  const commits = listed.value;
  const total = commits.length < MOST_UNPUSHED ? ready(commits.length) : await countUnpushed(repository, head.value);
  return mapLookup(total, (count) => ({ total: count, commits }));
}

async function commits(services: Needs, session: Session): Part<"commits"> {
  const shas = services.activities.of(session).commits.slice(-MOST_COMMITS).reverse();
  const repository = await repositoryOfSession(services, session);
  const described: Awaited<Part<"commits">> =
    repository.kind === "ready"
      ? await describeCommits(repository.value, shas)
      : ready(shas.map((sha) => ({ sha, subject: null, at: null, mergedInto: null })));
  if (!valueOf(described)?.some(({ subject }) => subject === null)) return described;
  const recorded = await recordedSubjects(services, session);
  return mapLookup(described, (all) =>
    all.map((each) => ({ ...each, subject: each.subject ?? recorded.get(each.sha) ?? null })),
  );
}

async function status({ environment }: Needs, session: Session): Part<"status"> {
  if (session.machine) return onAnotherMachine(session.machine);
  const sessionBranch = recordedBranch(session);
  return mapLookup(await readStatus(environment, session.cwd), (value) =>
    sessionBranch && sessionBranch !== value.branch ? { ...value, sessionBranch } : value,
  );
}

async function worktrees(services: Needs, session: Session): Part<"worktrees"> {
  if (session.machine) return onAnotherMachine(session.machine);
  const own = await ownCheckout(session);
  return mapLookup(await repositoryOfSession(services, session), (repository) =>
    repository.worktrees.map(({ path, branch, main, missing }) => ({
      path,
      branch,
      main,
      missing,
      current: path === own,
    })),
  );
}

const PARTS: { [Name in keyof SessionGitParts]: (services: Needs, session: Session, fresh?: boolean) => Part<Name> } = {
  branch,
  unpushed,
  commits,
  pullRequests: sessionPullRequests,
  status,
  worktrees,
};

export function gitPart<Name extends keyof SessionGitParts>(
  services: Needs,
  request: { session: SessionRef; part: Name; fresh?: boolean },
): Part<Name> {
  return PARTS[request.part](services, services.sessions.get(request.session), request.fresh);
}

/** For the engine's own use of what views/ builds on `Engine.git`. */
export function gitReader(services: Needs): Pick<Engine, "git"> {
  return { git: async (request) => gitPart(services, request) };
}
