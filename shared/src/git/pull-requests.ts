import type { Lookup, PullRequestLink } from "../api";
import { Gh, type GhOptions } from "./gh";
import { LIST_FIELDS, parseProposal, type Proposal, VIEW_FIELDS } from "./gh-json";
import { mapLookup, ready, unavailable, valueOf } from "./lookup";
import { isMainLine, type Repository, trackedName } from "./repository";

const LIST = ["pr", "list", "--state", "all", "--limit", "100", "--json", LIST_FIELDS];

/** From `https://host/owner/name`, `ssh://git@host:22/owner/name` or `git@host:owner/name`; undefined for a folder. */
function parseAddress(address: string): { host: string; owner: string } | undefined {
  const [, host, owner] =
    /^(?:\w+:\/\/)?(?:[^@/]+@)?([\w.-]{2,})(?::\d+\/|[:/]\/?)([\w.-]+)\/[^/]+\/?$/.exec(address) ?? [];
  return host && owner && address.includes(":") ? { host: host.toLowerCase(), owner: owner.toLowerCase() } : undefined;
}

/** Anyone's fork can have a branch of the same name, so it must belong to where the user pushes this one. */
function comesFrom(proposal: Proposal, { config, remotes, branches }: Repository, branch: string): boolean {
  // As `gh pr checkout` leaves it.
  if (config.get(`branch.${branch}.merge`) === `refs/pull/${proposal.pullRequest.number}/head`) return true;
  const published = branches.get(branch)?.published;
  if (proposal.branch !== branch && !(published && proposal.branch === trackedName(config, branch))) return false;
  const remote =
    config.get(`branch.${branch}.pushremote`) ??
    config.get("remote.pushdefault") ??
    (published ? config.get(`branch.${branch}.remote`) : undefined);
  const addresses = remote ? [remotes.get(remote) ?? remote] : [...remotes.values()];
  const owners = addresses.flatMap((address) => parseAddress(address)?.owner ?? []);
  if (owners.includes(proposal.owner)) return true;
  // The address may name no owner, or a former one.
  return !proposal.fromFork && (owners.length === 0 || proposal.head === branches.get(branch)?.head);
}

/** The open pull request of a branch, else its newest. */
export function proposalFor(proposals: Proposal[], repository: Repository, branch: string): Proposal | undefined {
  const own = proposals.filter((proposal) => comesFrom(proposal, repository, branch));
  const open = own.find(({ pullRequest }) => pullRequest.state === "open");
  // The default branch outlives its pull requests, so a past one says nothing about today's work.
  return open ?? (isMainLine(repository, branch) ? undefined : own[0]);
}

/** A transcript can hold any address, and gh would send its token there. */
function isTrusted({ url }: PullRequestLink, repository: Repository | undefined): boolean {
  const host = /^https:\/\/([\w.-]+)\/[\w.-]+\/[\w.-]+\/pull\/\d+$/.exec(url)?.[1]?.toLowerCase();
  const known = [...(repository?.remotes.values() ?? [])].map((address) => parseAddress(address)?.host);
  return host !== undefined && [...known, "github.com"].includes(host);
}

export interface Subject {
  repository?: Repository;
  branch: string | null;
  /** What the transcript links, for when the branch has none. */
  link?: PullRequestLink | null;
}

/** The pull requests of one view: one list call for each repository, and one call for each open match's checks. */
export class PullRequests {
  private readonly gh: Gh;
  private readonly answers = new Map<string, Promise<Lookup<unknown>>>();

  constructor(private readonly options: GhOptions & { enabled: boolean }) {
    this.gh = new Gh(options);
  }

  private async ask(repository: Repository | undefined, args: string[]): Promise<Lookup<unknown>> {
    if (!this.options.enabled) return unavailable("lookups-off", "Pull request lookups are turned off.");
    const folder = repository?.mainRoot ?? this.options.environment.dataFolder;
    const key = [folder, ...args].join("\0");
    const answer = this.answers.get(key) ?? this.gh.ask(folder, args);
    this.answers.set(key, answer);
    return answer;
  }

  /** Newest first, without checks. */
  async list(repository: Repository): Promise<Lookup<Proposal[]>> {
    if (repository.remotes.size === 0) return ready([]);
    const answer = await this.ask(repository, LIST);
    return mapLookup(answer, (json) =>
      Array.isArray(json) ? json.flatMap((entry) => parseProposal(entry) ?? []) : [],
    );
  }

  async find({ repository, branch, link }: Subject): Promise<Lookup<Proposal | undefined>> {
    const listed = repository ? await this.list(repository) : ready([]);
    if (listed.kind !== "ready") return listed;
    const match =
      (repository && branch ? proposalFor(listed.value, repository, branch) : undefined) ??
      listed.value.find(({ pullRequest }) => pullRequest.url === link?.url);
    if (match && match.pullRequest.state !== "open") return ready(match);
    const url = match?.pullRequest.url ?? (link && isTrusted(link, repository) ? link.url : undefined);
    if (!url) return ready(undefined);
    const viewed = mapLookup(await this.ask(repository, ["pr", "view", url, "--json", VIEW_FIELDS]), parseProposal);
    return match ? ready(valueOf(viewed) ?? match) : viewed;
  }
}
