import fs from "node:fs";
import { crc32 } from "node:zlib";
import type { Discovery, Transcript } from "../../agents/agent";
import type { Environment } from "../../base/environment";
import { messageOf } from "../../base/errors";
import { sessionKey } from "../../base/session-ref";
import type { Database } from "../../base/sqlite";
import { parseStored } from "../faults";
import { reachOf, type Home } from "../homes";
import { readMeta } from "../index-file";
import { listKept, outlivesDeletion, type KeptCopy } from "../kept";
import { isWithin } from "../projects";
import { isMarked, type Marks } from "../user/marks";
import type { UserData } from "../user/user-data";
import { packJobs, type Job, type PackedJobs } from "./jobs";

export interface SkippedFile {
  path: string;
  cause: string;
}

/** What differs between the agents' folders and the index. */
export interface Plan {
  /** Newest first. */
  jobs: PackedJobs;
  /** How many bytes each job has yet to read. */
  sizes: number[];
  removedKeys: number[];
  /** Some of those were forgotten, so no trace of their text may stay. */
  scrub: boolean;
  memos: Map<string, Memo | null>;
  skipped: SkippedFile[];
  isEmpty: boolean;
}

type Memo = [stamp: string, value: unknown];

interface Known {
  name: string;
  key: number;
  stamp: string | null;
}

/** The text of a stamp is long, and 25,000 of them are compared before each command. */
function stampOf({ path, stamp, sizeBytes, facts }: Transcript): string {
  return `${sizeBytes}.${crc32(path + stamp + (facts ? JSON.stringify(facts) : "")) | 0}`;
}

interface Findings {
  /** By session. */
  found: Map<string, Job>;
  /** The homes that could be listed. */
  trusted: Set<string>;
}

export async function findTranscripts(homes: Home[], discovery: Discovery): Promise<Findings> {
  const found = new Map<string, Job>();
  const trusted = new Set<string>();
  for (const place of homes) {
    const { agent, home } = place;
    const reach = reachOf(place);
    if (reach === "unreachable") continue;
    try {
      for (const transcript of reach === "present" ? await agent.discover(home, discovery) : []) {
        const name = sessionKey({ agent: agent.id, id: transcript.id });
        // Of two copies of one session, the longer holds the other.
        if (transcript.sizeBytes <= (found.get(name)?.transcript.sizeBytes ?? -1)) continue;
        found.set(name, { agent: agent.id, transcript, stamp: stampOf(transcript) });
      }
      trusted.add(home);
    } catch (cause) {
      discovery.skip(home, cause);
    }
  }
  return { found, trusted };
}

async function discoverAll(index: Database, homes: Home[]): Promise<Findings & Pick<Plan, "memos" | "skipped">> {
  const stored = index.value<string | null>(
    "SELECT group_concat('[' || json_quote(path) || ',[' || json_quote(stamp) || ',' || value || ']]') FROM memos",
  );
  const unused = new Map(parseStored<[string, Memo][]>(`[${stored ?? ""}]`));
  const used = new Map<string, Memo>();
  const memos: Plan["memos"] = new Map();
  const skipped: SkippedFile[] = [];
  const discovery: Discovery = {
    skip: (path, cause) => void skipped.push({ path, cause: messageOf(cause) }),
    async remember<Value>(path: string, stamp: string, read: () => Promise<Value>) {
      let memo = used.get(path) ?? unused.get(path);
      unused.delete(path);
      try {
        if (memo?.[0] !== stamp) memos.set(path, (memo = [stamp, await read()]));
        used.set(path, memo);
        return (memo[1] ?? undefined) as Value | undefined;
      } catch (cause) {
        discovery.skip(path, cause);
        return undefined;
      }
    },
  };

  const { found, trusted } = await findTranscripts(homes, discovery);
  for (const path of unused.keys()) memos.set(path, null);
  return { found, trusted, memos, skipped };
}

function keptJob(copy: KeptCopy): Job {
  const { agent, id, home, modifiedAtMs, sizeBytes } = copy;
  const transcript = { id, home, path: home, stamp: copy.stamp, modifiedAtMs, sizeBytes, detail: null };
  return { agent, transcript, stamp: `kept.${stampOf(transcript)}`, kept: copy };
}

/** Adds each job's cursor, and says how many bytes each has yet to read. */
function resume(index: Database, jobs: Job[]): number[] {
  return jobs.map((job) => {
    const sql =
      "SELECT cursor, iif(stamp IS NULL, 0, transcript ->> 'sizeBytes') AS size FROM sources JOIN sessions USING (key) WHERE key = ?";
    const saved = job.key === undefined ? undefined : index.get<{ cursor: string | null; size: number }>(sql, job.key);
    job.cursor = saved?.cursor ?? undefined;
    const added = job.transcript.sizeBytes - (saved?.size ?? 0);
    return added < 0 ? job.transcript.sizeBytes : added;
  });
}

/** Only reads, so it needs no lock. */
export async function makePlan(
  index: Database,
  user: UserData,
  homes: Home[],
  environment: Environment,
): Promise<Plan> {
  const { found, trusted, memos, skipped } = await discoverAll(index, homes);
  const forgotten = new Set(
    user
      .shelf("forgotten")
      .entries()
      .map(([name]) => name),
  );
  const orphanCopies = listKept(environment).filter((copy) => !found.has(sessionKey(copy)));

  // From here on, `found` and `known` hold only what differs, which is seldom more than a session or two.
  const known = new Map<string, Known>();
  const sql = `SELECT json_array(json_group_array(agent || ':' || id), json_group_array(key), json_group_array(stamp)) FROM sessions`;
  const [names, keys, stamps] = JSON.parse(index.value<string>(sql)!) as [string[], number[], Known["stamp"][]];
  names.forEach((name, at) => {
    if (found.get(name)?.stamp === stamps[at] && !forgotten.has(name)) found.delete(name);
    else known.set(name, { name, key: keys[at]!, stamp: stamps[at] ?? null });
  });

  const isOutOfReach = ({ key, stamp }: Known): boolean => {
    if (stamp?.startsWith("kept.")) return false;
    const home = index.value<string>("SELECT home FROM sessions WHERE key = ?", key) ?? "";
    if (!homes.some((place) => place.home === home)) return false;
    if (!trusted.has(home)) return true;
    const file = skipped.length
      ? index.value<string>("SELECT transcript ->> 'path' FROM sources WHERE key = ?", key)
      : undefined;
    return skipped.some(({ path }) => file && isWithin(file, path) && (file !== path || fs.existsSync(file)));
  };

  for (const copy of orphanCopies) {
    const row = known.get(sessionKey(copy));
    const marked = isMarked(user.shelf<Marks>("marks").get(sessionKey(copy)));
    if (!(row && isOutOfReach(row)) && outlivesDeletion(copy, marked, Date.now()))
      found.set(sessionKey(copy), keptJob(copy));
  }

  const jobs: Job[] = [];
  found.forEach((job, name) => {
    const row = known.get(name);
    job.key = row?.key;
    if (row?.stamp !== job.stamp && !forgotten.has(name)) jobs.push(job);
  });
  jobs.sort((a, b) => b.transcript.modifiedAtMs - a.transcript.modifiedAtMs);

  const removed = [...known.values()].filter(
    (row) => forgotten.has(row.name) || (!found.has(row.name) && !isOutOfReach(row)),
  );
  const scrub = removed.some(({ name }) => forgotten.has(name)) || readMeta(index, "scrub") === true;
  const sameSkips = JSON.stringify(skipped) === JSON.stringify(readMeta(index, "skipped"));
  const isEmpty =
    jobs.length + removed.length + memos.size === 0 && sameSkips && !scrub && !readMeta(index, "progress");
  const sizes = resume(index, jobs);
  return { jobs: packJobs(jobs), sizes, removedKeys: removed.map(({ key }) => key), scrub, memos, skipped, isEmpty };
}
