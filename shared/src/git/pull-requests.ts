import type { PullRequestLink, Unavailable } from "../api";
import { parseAddress } from "../base/remote-address";
import { Gh, type GhAnswer, type GhOptions } from "./gh";
import { LIST_FIELDS, parseProposal, type Proposal, VIEW_FIELDS } from "./gh-json";
import { unavailable } from "./lookup";
import { isMainLine, type Repository, trackedName } from "./repository";

const PAGE = 100;
const LIST = ["pr", "list", "--limit", String(PAGE), "--json", LIST_FIELDS];

/** The address of a pull request that a merge commit names by number. Like gh, this prefers a fork's upstream. */
export function addressOf({ remotes }: Repository, number: number): string | undefined {
  const remote = parseAddress(remotes.get("upstream") ?? remotes.get("origin") ?? [...remotes.values()][0] ?? "");
  // A host without a dot is an alias from the user's ssh settings.
  return remote?.host.includes(".") ? `https://${remote.host}/${remote.path}/pull/${number}` : undefined;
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

/** A branch's open pull requests, then its others, each newest first. */
function proposalsFor(proposals: Proposal[], repository: Repository, branch: string): Proposal[] {
  const own = proposals.filter((proposal) => comesFrom(proposal, repository, branch));
  const open = own.filter(({ pullRequest }) => pullRequest.state === "open");
  // The default branch outlives its pull requests, so a past one says nothing about today's work.
  return isMainLine(repository, branch) ? open : [...new Set([...open, ...own])];
}

/** A transcript can hold any address, and gh would send its token there. */
function isTrusted({ url }: PullRequestLink, repository: Repository | undefined): boolean {
  const host = /^https:\/\/([\w.-]+)\/[\w.-]+\/[\w.-]+\/pull\/\d+$/.exec(url)?.[1]?.toLowerCase();
  const known = [...(repository?.remotes.values() ?? [])].map((address) => parseAddress(address)?.host);
  return host !== undefined && [...known, "github.com"].includes(host);
}

/** With a `problem`, the pull requests are as gh last gave them, and there may be others. */
export interface Found {
  proposals: Proposal[];
  problem?: Unavailable;
}

function foundIn({ json, problem, asOf }: GhAnswer): Found {
  const proposals = [json].flat().flatMap((entry) => parseProposal(entry) ?? []);
  if (asOf) for (const { pullRequest } of proposals) pullRequest.asOf = asOf;
  return { proposals, ...(problem && { problem }) };
}

interface Options extends GhOptions {
  enabled: boolean;
  /** Many branches will be asked for, so each repository's newest pull requests are listed first, in one call. */
  inBulk?: boolean;
}

/** The pull requests of one view. No question is put to gh twice. */
export class PullRequests {
  private readonly gh: Gh;
  private readonly answers = new Map<string, Promise<Found>>();

  constructor(private readonly options: Options) {
    this.gh = new Gh(options);
  }

  private async ask(repository: Repository | undefined, args: string[]): Promise<Found> {
    if (!this.options.enabled) {
      return { proposals: [], problem: unavailable("lookups-off", "Lookups with gh are turned off.") };
    }
    const folder = repository?.mainRoot ?? this.options.environment.dataFolder;
    const key = [folder, ...args].join("\0");
    const answer = this.answers.get(key) ?? this.gh.ask(folder, args).then(foundIn);
    this.answers.set(key, answer);
    return answer;
  }

  private newest(repository: Repository): Promise<Found> {
    return this.ask(repository, [...LIST, "--state", "all"]);
  }

  private byHead(repository: Repository, branch: string): Promise<Found> {
    const { config, branches } = repository;
    const number = /^refs\/pull\/(\d+)\/head$/.exec(config.get(`branch.${branch}.merge`) ?? "")?.[1];
    if (number) return this.ask(repository, ["pr", "view", number, "--json", LIST_FIELDS]);
    const head = (branches.get(branch)?.published && trackedName(config, branch)) || branch;
    return this.ask(repository, [
      ...LIST,
      "--state",
      isMainLine(repository, branch) ? "open" : "all",
      `--head=${head}`,
    ]);
  }

  /** Without checks. `newestOnly` saves the call that would find one older than the repository's newest hundred. */
  async ofBranch(repository: Repository, branch: string, { newestOnly = false } = {}): Promise<Found> {
    if (repository.remotes.size === 0) return { proposals: [] };
    const own = (found: Found): Found => ({ ...found, proposals: proposalsFor(found.proposals, repository, branch) });
    if (this.options.inBulk) {
      const newest = await this.newest(repository);
      if (newestOnly || newest.proposals.length < PAGE || own(newest).proposals.length > 0) return own(newest);
    }
    return own(await this.byHead(repository, branch));
  }

  /** One that a transcript links. */
  async at(repository: Repository | undefined, link: PullRequestLink): Promise<Found> {
    const newest = this.options.inBulk && repository?.remotes.size ? await this.newest(repository) : undefined;
    const listed = newest?.proposals.find(({ pullRequest }) => pullRequest.url === link.url);
    if (listed) return this.withChecks(repository, { ...newest, proposals: [listed] });
    if (!isTrusted(link, repository)) return { proposals: [] };
    return this.ask(repository, ["pr", "view", link.url, "--json", VIEW_FIELDS]);
  }

  /** Checks cost a call each, and matter only while a pull request is open. */
  async withChecks(repository: Repository | undefined, found: Found): Promise<Found> {
    let { problem } = found;
    const proposals = await Promise.all(
      found.proposals.map(async (proposal) => {
        const { state, url, asOf } = proposal.pullRequest;
        if (state !== "open") return proposal;
        const viewed = await this.ask(repository, ["pr", "view", url, "--json", VIEW_FIELDS]);
        problem ??= viewed.problem;
        const [checked = proposal] = viewed.proposals;
        // Old checks say nothing about commits pushed since.
        return !asOf && checked.pullRequest.asOf && checked.head !== proposal.head ? proposal : checked;
      }),
    );
    return { proposals, ...(problem && { problem }) };
  }
}
