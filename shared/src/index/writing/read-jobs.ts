import fs from "node:fs/promises";
import path from "node:path";
import type { Agent, Discovery, Transcript } from "../../agents/agent";
import { readWithCopies } from "../../agents/copies";
import { agentById } from "../../agents/registry";
import type { Environment } from "../../base/environment";
import { codeOf, messageOf } from "../../base/errors";
import { isBusy } from "../../base/sqlite-errors";
import { indexPath } from "../file";
import { unpackKept } from "../../user/kept";
import type { Job } from "./jobs";
import { prepare, type PreparedEntry } from "./prepare";

/** Each job gives any number of batches, then one end. */
export type Reading =
  | {
      type: "batch";
      job: number;
      restart: boolean;
      entries: PreparedEntry[];
      cursor: string;
      bytesRead: number;
    }
  | { type: "end"; job: number; found?: Pick<Transcript, "facts" | "path">; failure?: string; retry?: boolean };

interface Cursor {
  reader?: unknown;
  echoing: string[];
}

const PLAIN_DISCOVERY: Discovery = { remember: (_path, _stamp, read) => read(), skip: () => {} };

async function* readBatches(
  agent: Agent,
  transcript: Transcript,
  { cursor, kept, stamp }: Job,
  job: number,
): AsyncGenerator<Reading> {
  const saved = JSON.parse(cursor ?? "{}") as Partial<Cursor>;
  const echoing = new Set(saved.echoing);
  const canRecall = Boolean(agent.readTextAt) && !kept;
  let restart = saved.reader === undefined;
  for await (const batch of readWithCopies(agent, transcript, saved.reader)) {
    if (batch.restart) echoing.clear();
    const entries = prepare(batch.entries, echoing, canRecall);
    const next: Cursor = { reader: kept || stamp === null ? undefined : batch.cursor, echoing: [...echoing] };
    yield {
      type: "batch",
      job,
      restart: restart || Boolean(batch.restart),
      entries,
      cursor: JSON.stringify(next),
      bytesRead: batch.bytesRead,
    };
    restart = false;
  }
}

/** A kept copy is unpacked into a home of its own, where the agent's reader finds it as it would the original. */
async function* readJob(job: Job, number: number, environment: Environment): AsyncGenerator<Reading> {
  const agent = agentById(job.agent);
  if (!agent) throw new Error(`this version of Leftoff cannot read ${job.agent} sessions`);
  if (!job.kept) {
    yield* readBatches(agent, job.transcript, job, number);
    return yield { type: "end", job: number };
  }
  const home = indexPath(environment, "unpacked");
  try {
    await fs.rm(home, { recursive: true, force: true });
    await unpackKept(environment, job.kept, home);
    const transcript = (await agent.discover(home, PLAIN_DISCOVERY)).find(({ id }) => id === job.transcript.id);
    if (!transcript) throw new Error("its kept copy holds no transcript");
    yield* readBatches(agent, transcript, { ...job, cursor: undefined }, number);
    const original = path.join(job.kept.home, path.relative(home, transcript.path));
    yield { type: "end", job: number, found: { facts: transcript.facts, path: original } };
  } finally {
    await fs.rm(home, { recursive: true, force: true });
  }
}

export async function* readJobs(
  jobs: Iterable<Job> | AsyncIterable<Job>,
  environment: Environment,
): AsyncGenerator<Reading> {
  let number = 0;
  for await (const job of jobs) {
    try {
      yield* readJob(job, number, environment);
    } catch (error) {
      // A permission or a lock can be mended without the file changing; bad content cannot.
      const retry = Boolean(job.kept) || /^E[A-Z]+$/.test(String(codeOf(error))) || isBusy(error);
      yield { type: "end", job: number, failure: messageOf(error), retry };
    }
    number++;
  }
}
