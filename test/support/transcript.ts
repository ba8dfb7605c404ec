import { randomUUID } from "node:crypto";
import fs from "node:fs";
import path from "node:path";

export type Time = Date | number | string;
/** A home folder, or what `scratchHome` returns. */
export type Home = string | { home: string };

export const minutesAgo = (minutes: number) => Date.now() - minutes * 60_000;
/** A quarter of an hour more. On the hour, the age that is shown would turn from "59m" to "1h" while a test runs. */
export const hoursAgo = (hours: number) => minutesAgo(hours * 60 + 15);
export const daysAgo = (days: number) => hoursAgo(days * 24);

export const folderOf = (home: Home) => (typeof home === "string" ? home : home.home);
export const randomId = (prefix = "") => prefix + randomUUID().replaceAll("-", "").slice(0, 24);

export function writeFile(file: string, content: string) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, content);
}

/** What the builders share. Each call appends at once, a second after the last, and dates the file to match. */
export abstract class TranscriptBuilder {
  abstract file: string;
  abstract cwd: string;
  protected time: number;

  constructor(at: Time = hoursAgo(1)) {
    this.time = new Date(at).getTime();
  }

  /** The time of the next record. */
  at(time: Time) {
    this.time = new Date(time).getTime();
    return this;
  }

  /** Appends this text as it is: half a line, or a damaged one. */
  raw(text: string | Uint8Array) {
    fs.mkdirSync(path.dirname(this.file), { recursive: true });
    fs.appendFileSync(this.file, text);
    fs.utimesSync(this.file, new Date(this.time), new Date(this.time));
    return this;
  }

  /** Appends any record. */
  record(record: object) {
    this.raw(`${JSON.stringify(record)}\n`);
    this.time += 1000;
    return this;
  }

  /** The records written so far. */
  records() {
    const lines = fs.readFileSync(this.file, "utf8").split("\n");
    return lines.filter(Boolean).map((line) => JSON.parse(line));
  }

  abstract bash(command: string, output?: string, options?: { failed?: boolean }): this;

  commit(sha: string, subject = "Save the work", branch = "main") {
    return this.bash(`git commit -am ${JSON.stringify(subject)}`, `[${branch} ${sha}] ${subject}\n 1 file changed`);
  }

  pullRequest(number: number, repository = "example/app") {
    return this.bash("gh pr create --fill", `https://github.com/${repository}/pull/${number}`);
  }

  protected get timestamp() {
    return new Date(this.time).toISOString();
  }

  protected resolve(file: string) {
    return path.resolve(this.cwd, file);
  }
}
