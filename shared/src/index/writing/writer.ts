import fs from "node:fs";
import type { IndexProgress } from "../../api";
import { parseStored } from "../stored";
import type { Database } from "../../base/sqlite";
import { readMeta, writeMeta } from "../file";
import type { SourceState } from "../records";
import { allRows } from "../rows";
import { relativesOf } from "./lineage";
import type { Job } from "./jobs";
import type { Reading } from "./read-jobs";
import { summarize, type ProjectFinder } from "./summarize";
import { TextIndexer } from "./text-indexer";
import { BatchWriter } from "./write-entries";

/** Puts readings into the index. Between `begin` and `commit`, other processes see nothing of them. */
export class IndexWriter {
  private readonly changed = new Set<number>();
  private readonly words: TextIndexer;
  private revision = 0;
  /** Since `begin`. A new revision makes every open view search again. */
  private hasSummarized = false;
  private current?: { job: Job; key: number; state: SourceState; cursor: string | null };

  constructor(
    private readonly index: Database,
    private readonly findProject: ProjectFinder,
  ) {
    this.words = new TextIndexer(index);
  }

  begin(): void {
    this.index.exec("BEGIN IMMEDIATE");
    this.revision = (readMeta<number>(this.index, "revision") ?? 0) + 1;
    this.hasSummarized = false;
  }

  commit(progress: IndexProgress | null): void {
    const { index, changed } = this;
    this.saveSource();
    for (const key of [...changed]) for (const relative of relativesOf(index, key).keys()) changed.add(relative);
    for (const key of changed) this.summarize(key);
    if (this.hasSummarized) writeMeta(index, "revision", this.revision);
    writeMeta(index, "progress", progress);
    this.words.flush();
    index.exec("COMMIT");
  }

  private summarize(key: number): void {
    summarize(this.index, key, this.revision, this.findProject);
    this.hasSummarized = true;
    this.changed.delete(key);
  }

  remove(key: number): void {
    const { index } = this;
    for (const changed of [key, ...relativesOf(index, key).keys()]) this.changed.add(changed);
    this.words.remove(allRows(key));
    for (const table of ["messages", "texts", "files", "commands"])
      index.run(`DELETE FROM ${table} WHERE row BETWEEN ? AND ?`, ...allRows(key));
    for (const table of ["sessions", "summaries", "sources", "links", "subagents", "usage"])
      index.run(`DELETE FROM ${table} WHERE key = ?`, key);
  }

  write(job: Job, reading: Reading): void {
    // A file that fails as it did before changes nothing, and open views need not search again.
    if (reading.type === "end" && reading.retry && this.current?.job !== job) {
      const before = this.index.value("SELECT failure FROM sessions WHERE key = ?", job.key ?? null);
      if (before === reading.failure) return;
    }
    const current = this.open(job, reading.type === "batch" && reading.restart);
    this.changed.add(current.key);
    if (reading.type === "batch") {
      new BatchWriter(this.index, this.words, job.agent, current.key, current.state, job.transcript.facts?.cwd).write(
        reading.entries,
      );
      current.cursor = reading.cursor;
      return;
    }
    Object.assign(job.transcript, reading.found);
    const stamp = reading.retry ? null : job.stamp;
    this.index.run(
      "UPDATE sessions SET stamp = ?, home = ?, failure = ? WHERE key = ?",
      stamp,
      job.transcript.home,
      reading.failure ?? null,
      current.key,
    );
    this.saveSource();
    this.current = undefined;
    // The reader thread is still at work now, and not at the last commit. Relatives wait, to be summarized once each.
    if (relativesOf(this.index, current.key).size === 0) this.summarize(current.key);
  }

  /** A session that starts again gets a new key, so that no other process takes its new rows for the old. */
  private open(job: Job, restart: boolean): NonNullable<IndexWriter["current"]> {
    const { index } = this;
    if (restart && job.key !== undefined) this.remove(job.key);
    else if (this.current?.job === job) return this.current;
    else if (job.key !== undefined) {
      const state = parseStored<SourceState>(
        index.value<string>("SELECT state FROM sources WHERE key = ?", job.key) ?? "",
      );
      index.run("UPDATE sessions SET stamp = NULL WHERE key = ?", job.key);
      return (this.current = { job, key: job.key, state, cursor: job.cursor ?? null });
    }
    const { id, home, path } = job.transcript;
    job.key = index.run("INSERT INTO sessions (agent, id, home) VALUES (?, ?, ?)", job.agent, id, home).lastInsertRowid;
    const fileCreatedAtMs = job.kept || !fs.existsSync(path) ? 0 : fs.statSync(path).birthtimeMs;
    const counts = { mainCount: 0, subagentCount: 0, compactions: 0, skippedLines: 0, cutMessages: 0 };
    const state = {
      ...counts,
      facts: {},
      unknownRecords: {},
      unknownRecordsWithText: {},
      fileCreatedAtMs,
      kept: Boolean(job.kept),
    };
    return (this.current = { job, key: job.key, state, cursor: null });
  }

  private saveSource(): void {
    if (!this.current) return;
    const { job, key, state, cursor } = this.current;
    this.index.run(
      "INSERT OR REPLACE INTO sources VALUES (?, ?, ?, ?)",
      key,
      JSON.stringify(job.transcript),
      JSON.stringify(state),
      cursor,
    );
  }
}
