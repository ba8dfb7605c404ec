/** Parsing takes about as long as writing, so a large job gives them a core of their own. */
import { on } from "node:events";
import {
  MessageChannel,
  parentPort,
  receiveMessageOnPort,
  Worker,
  workerData,
  type MessagePort,
} from "node:worker_threads";
import type { Environment } from "../../base/environment";
import type { Job } from "./jobs";
import { takeWords } from "./prepare";
import { readJobs, type Reading } from "./read-jobs";

/** How far the reader may run ahead, which has to last while the writer commits. */
const QUEUE_KILOBYTES = 9 * 1024;
/** With more than this waiting, the writer is the slower of the two, and the reader finds the words for it. */
const BUSY_KILOBYTES = 2 * 1024;
const ENTRY_BYTES = 300;
/** The writer's heap, which no limit holds small, would keep longer ones until its next full collection. */
const LONGEST_SENT_TEXT = 50_000;
/** The reader is given the jobs a few at a time, since a second copy of them all would take a kilobyte for each session. */
const JOBS_AHEAD = 200;

interface Orders {
  environment: Environment;
  queuedKilobytes: Int32Array;
  /** Readings wait here, off the heap, and are taken one at a time. The thread's own port only announces their sizes, and 0 at the end. */
  queue: MessagePort;
}

/** About what it takes in the queue. */
function kilobytesOf(reading: Reading): number {
  let bytes = 0;
  for (const entry of reading.type === "batch" ? reading.entries : []) {
    bytes += ENTRY_BYTES;
    if (entry.type !== "message") continue;
    const { text, words, edits } = entry;
    bytes += 2 * text.length + (words ? words.tokens.length + (words.copy?.length ?? 0) : 0);
    for (const { hunks } of edits ?? []) for (const { before, after } of hunks) bytes += before.length + after.length;
  }
  return 4 + (bytes >>> 10);
}

export async function* readInThread(
  helperScript: string,
  jobs: Job[],
  environment: Environment,
): AsyncGenerator<Reading> {
  const queuedKilobytes = new Int32Array(new SharedArrayBuffer(4));
  const { port1: taken, port2: queue } = new MessageChannel();
  const orders: Orders = { environment, queuedKilobytes, queue };
  const worker = new Worker(helperScript, {
    workerData: orders,
    transferList: [queue],
    execArgv: [],
    resourceLimits: { maxOldGenerationSizeMb: 512, maxYoungGenerationSizeMb: 16 },
  });
  const handOver = (number: number): void => {
    if (number <= jobs.length) worker.postMessage(jobs[number] ?? null);
  };
  let isFinished = false;
  try {
    for (let number = 0; number < JOBS_AHEAD; number++) handOver(number);
    for await (const [kilobytes] of on(worker, "message") as AsyncIterable<[number]>) {
      if ((isFinished = kilobytes === 0)) return;
      const reading = receiveMessageOnPort(taken)?.message as Reading;
      if (reading.type === "end") handOver(reading.job + JOBS_AHEAD);
      yield reading;
      Atomics.sub(queuedKilobytes, 0, kilobytes);
      Atomics.notify(queuedKilobytes, 0);
    }
  } finally {
    taken.close();
    const ending = worker.terminate();
    // The last commit need not wait for a thread that has closed its files.
    if (!isFinished) await ending;
  }
}

async function* jobsHandedOver(): AsyncGenerator<Job> {
  for await (const [job] of on(parentPort!, "message") as AsyncIterable<[Job | null]>) {
    if (!job) return;
    yield job;
  }
}

export async function runReaderThread(): Promise<void> {
  const { environment, queuedKilobytes, queue } = workerData as Orders;
  for await (const reading of readJobs(jobsHandedOver(), environment)) {
    const isBusy = Atomics.load(queuedKilobytes, 0) > BUSY_KILOBYTES;
    for (const entry of reading.type === "batch" ? reading.entries : [])
      if (entry.type === "message" && (isBusy || entry.text.length > LONGEST_SENT_TEXT)) takeWords(entry);
    const kilobytes = kilobytesOf(reading);
    Atomics.add(queuedKilobytes, 0, kilobytes);
    queue.postMessage(reading);
    parentPort?.postMessage(kilobytes);
    for (let queued; (queued = Atomics.load(queuedKilobytes, 0)) > QUEUE_KILOBYTES;)
      Atomics.wait(queuedKilobytes, 0, queued);
  }
  parentPort?.postMessage(0);
}
