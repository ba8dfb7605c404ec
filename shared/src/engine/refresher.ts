import path from "node:path";
import type { CallOptions, IndexProgress, IndexStatus, RefreshRequest, SessionRef } from "../api";
import { loadConfig } from "../base/config";
import { messageOf } from "../base/errors";
import { hashOf } from "../base/hash";
import { HOUR_MS } from "../base/period";
import type { Database } from "../base/sqlite";
import { isDiskFull } from "../base/sqlite-errors";
import {
  INDEX_REBUILT,
  indexPath,
  KEEP_LOCK,
  openIndex,
  readMeta,
  removeUnusedVersions,
  resetIndex,
} from "../index/file";
import type { SkippedFile } from "../index/writing/discover";
import { makePlan } from "../index/writing/plan";
import { takeLock, tryLock } from "../base/lock";
import { countSkipped } from "../index/reading/briefs";
import { doneMarks } from "../sessions/done";
import { recordSeen } from "../sessions/live";
import { recordOpen } from "../sessions/lost";
import type { Services } from "../sessions/services";
import { rememberHomes } from "../user/homes";
import { hasKept } from "../user/kept";
import { unfinishedForgetting } from "../user/marks";
import { setAsideFiles } from "../user/user-data";
import { EXIT_DISK_FULL, startDetachedHelper } from "./helper-process";
import type { Opened, Storage } from "./storage";
import type { Syncing } from "../machines/sync";
import { queueDueSyncs } from "../user/machines";

/** Longer than a look at the lock or a small refresh, so that neither makes a command answer from a stale index. */
const PATIENCE_MS = 150;
const MENDED_NOTICE_MS = 30_000;
/** Up to this much is copied in less time than it takes to start a helper. */
const SMALL_HISTORY_BYTES = 2 ** 20;

export const DISK_FULL_NOTICE =
  "The disk is full, so the newest messages are not indexed. Search goes on with what is. Free some space.";

/** The last time that kept copies were brought up to date. */
interface Keeping {
  atMs: number;
  marks: number;
  failures: string[];
}

/** It is among the user's data because only the holder of the index lock may write to the index. */
function lastKeeping({ user }: Opened): Keeping | undefined {
  return user.collection<Keeping>("upkeep").get("keeping");
}

function marksHash({ user, config }: Opened): number {
  return hashOf(JSON.stringify([user.collection("marks").entries(), config.keep, config.keepMaxMegabytes]));
}

/** Brings the index and the kept copies up to date, here or in another process, and says how they stand. */
export class Refresher {
  private background?: Promise<void>;
  /** Why the last refresh stopped early. */
  failure?: string;

  constructor(private readonly storage: Storage) {}

  async refresh(
    { mode, rebuild = false }: RefreshRequest,
    options: CallOptions<IndexProgress> = {},
  ): Promise<IndexStatus> {
    this.storage.forgetLiveStates();
    await this.startDueSyncs();
    if (mode === "background") {
      await this.storage.open();
      await this.startInBackground(rebuild);
      return this.observe();
    }
    const done = await this.index(mode === "wait" ? Infinity : PATIENCE_MS, rebuild, options);
    if (mode === "wait") await this.keep(Infinity);
    else if (done && (await this.keepIsDue())) await this.keepWithoutWaiting();
    const status = await this.observe();
    return { ...status, indexing: !done || (mode !== "wait" && status.indexing) };
  }

  /** False when another process is indexing. */
  async index(patienceMs: number, rebuild: boolean, options: CallOptions<IndexProgress> = {}): Promise<boolean> {
    const opened = await this.storage.open();
    const { environment, user, homes, index: reader } = opened;
    const version = (): string => `${readMeta(reader, "build")}.${readMeta(reader, "revision")}`;
    removeUnusedVersions(environment);
    rememberHomes(environment, user);
    this.failure = undefined;
    if (unfinishedForgetting(user).length > 0) {
      await (await import("../actions/forget")).finishForgetting(opened).catch((error: unknown) => {
        this.failure = `A forgotten session is not yet wholly removed: ${messageOf(error)}. It is tried again at the next refresh.`;
      });
    }

    const plannedAt = version();
    const isSettled = !rebuild && readMeta(reader, "filled") && !readMeta(reader, "progress");
    let plan = isSettled ? await makePlan(reader, user, homes, environment) : undefined;
    if (plan?.isEmpty) return true;
    const release = await takeLock(indexPath(environment, "lock"), patienceMs, options.signal);
    if (!release) return false;
    let writable: Database | undefined;
    try {
      // Its own connection, so that searches in this process never see half a batch.
      const index = (writable = await openIndex(environment));
      if (rebuild) index.transaction(() => resetIndex(index));
      const indexing = { index, user, environment, helperScript: this.storage.helperScript };
      if (!plan || plannedAt !== version()) plan = await makePlan(index, user, homes, environment);
      const { applyPlan } = await import("../index/writing/apply-plan");
      await applyPlan(indexing, plan, options);
    } catch (error) {
      if (!isDiskFull(error)) throw error;
      this.failure = DISK_FULL_NOTICE;
    } finally {
      writable?.close();
      release();
    }
    return true;
  }

  async keepIsDue(): Promise<boolean> {
    const opened = await this.storage.open();
    if ((opened.config.keep === "off" && !hasKept(opened.environment)) || this.failure) return false;
    const last = lastKeeping(opened);
    return !last || last.marks !== marksHash(opened) || Math.abs(Date.now() - last.atMs) > HOUR_MS / 6;
  }

  /** It has a lock of its own, so that copying never holds up a refresh. Returns what could not be copied. */
  async keep(patienceMs: number, only?: SessionRef): Promise<string[]> {
    const { environment } = this.storage;
    const release = this.failure ? undefined : await takeLock(path.join(environment.dataFolder, KEEP_LOCK), patienceMs);
    if (!release) return this.failure ? [this.failure] : [];
    try {
      const { keepCopies } = await import("../upkeep/keep/copy");
      const services = await this.storage.services();
      const started = { atMs: Date.now(), marks: marksHash(services) };
      const failures = await keepCopies(services, { lastRunAtMs: lastKeeping(services)?.atMs, only });
      if (!only) services.user.note<Keeping>("upkeep", "keeping", { ...started, failures });
      return failures;
    } catch (error) {
      if (!isDiskFull(error)) throw error;
      return [(this.failure = DISK_FULL_NOTICE)];
    } finally {
      release();
    }
  }

  get syncing(): Syncing {
    return {
      services: () => this.storage.services(),
      index: () => this.index(Infinity, false),
      keep: () => this.keep(Infinity),
    };
  }

  /** Nothing waits for them. */
  private async startDueSyncs(): Promise<void> {
    if (Object.keys(loadConfig(this.storage.environment).machines).length === 0) return;
    const { config, user, environment } = await this.storage.open();
    if (queueDueSyncs(user, config)) await startDetachedHelper(this.storage.helperScript, "sync", environment);
  }

  private async keepWithoutWaiting(): Promise<void> {
    const { listings } = (await this.storage.services()).sessions.catalog;
    const isSmall = listings.reduce((sum, { sizeBytes }) => sum + sizeBytes, 0) <= SMALL_HISTORY_BYTES;
    await (isSmall ? this.keep(0) : this.startInBackground(false));
  }

  private async startInBackground(rebuild: boolean): Promise<void> {
    if (this.background && !rebuild) return;
    const starting = startDetachedHelper(
      this.storage.helperScript,
      rebuild ? "rebuild" : "index",
      this.storage.environment,
    );
    this.background = starting
      .then(({ exitCode }) => exitCode)
      .then((exitCode) => {
        const stopped = "Indexing stopped early. Run `leftoff index` in a terminal to see why.";
        this.failure = exitCode === 0 ? undefined : exitCode === EXIT_DISK_FULL ? DISK_FULL_NOTICE : stopped;
      })
      .finally(() => (this.background = undefined));
    await starting;
  }

  async observe(): Promise<IndexStatus> {
    const services = await this.storage.services();
    const { catalog, live } = services.sessions;
    recordSeen(services.user, catalog, live);
    recordOpen(services.user, catalog, live);
    return this.statusOf(services);
  }

  async status(): Promise<IndexStatus> {
    return this.statusOf(await this.storage.services());
  }

  private async statusOf(services: Services): Promise<IndexStatus> {
    const { index, environment, user } = services;
    const { catalog, live, unread } = services.sessions;
    let progress = readMeta<IndexProgress | null>(index, "progress") ?? null;
    // An indexer that was killed leaves its progress behind.
    const release = progress ? await tryLock(indexPath(environment, "lock")) : undefined;
    if (release) progress = null;
    release?.();

    const counts = countSkipped(index);
    const wasMended = Date.now() - (readMeta<number>(index, "mendedAtMs") ?? 0) < MENDED_NOTICE_MS;
    const notices = [
      wasMended && INDEX_REBUILT,
      ...setAsideFiles(environment).map(
        (file) =>
          `Your marks and search history were damaged, and were set aside as ${file}. No kept copy is dropped while that file is there. Restore user.db from a backup if you have one, then delete it.`,
      ),
      ...(lastKeeping(services)?.failures.slice(0, 3) ?? []),
      this.failure,
    ];
    return {
      sessions: catalog.listings.length,
      skippedLines: counts.lines,
      skippedFiles: counts.files + (readMeta<SkippedFile[]>(index, "skipped")?.length ?? 0),
      indexing: progress !== null || (this.background !== undefined && !readMeta(index, "filled")),
      unfilled: readMeta(index, "filled") || this.failure ? undefined : true,
      progress,
      revision: `${catalog.revision}.${hashOf(JSON.stringify([[...live], [...unread], doneMarks(user).entries()]))}`,
      notices: notices.filter((notice) => typeof notice === "string"),
    };
  }
}
