/**
 * The vectors for search by meaning: one for each passage, and one for each session. They take far longer to make than
 * the index, so they have a file of their own, which names sessions by agent and id and outlasts a rebuild. It holds no text.
 */
import fs from "node:fs";
import path from "node:path";
import type { Role } from "../api";
import type { Environment } from "../base/environment";
import { createPrivately } from "../base/private-file";
import { Database, failedFileOf } from "../base/sqlite";
import { isDamage } from "../base/sqlite-errors";
import { indexPath } from "./file";

export const TITLE_POSITION = -1;

export interface PassagePlace {
  /** Of its message, counted from the session's first row. */
  position: number;
  /** Of its text. */
  hash: number;
  /** Null for the title. */
  role: Role | null;
  atMs: number | null;
}

export type StoredPassage = PassagePlace & { vector: Int8Array };

const SCHEMA = `
  DROP TABLE IF EXISTS meta; DROP TABLE IF EXISTS sessions; DROP TABLE IF EXISTS passages;
  CREATE TABLE meta (model TEXT, build TEXT);
  CREATE TABLE sessions (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT UNIQUE, stamp INTEGER, vector BLOB);
  CREATE TABLE passages (name TEXT, position INTEGER, hash INTEGER, role, atMs, vector BLOB, UNIQUE (name, position, hash));
  CREATE INDEX passagesByHash ON passages (hash);
  PRAGMA user_version = 1`;

const fileOf = (environment: Environment): string => indexPath(environment, "vectors");
const signed = (blob: Uint8Array): Int8Array => new Int8Array(blob.buffer, blob.byteOffset, blob.length);
const blobOf = (vector: Int8Array): Uint8Array => new Uint8Array(vector.buffer, vector.byteOffset, vector.length);

/** An upgrade would otherwise embed the whole history again. */
function inheritVectors(environment: Environment): boolean {
  if (fs.existsSync(fileOf(environment))) return false;
  const { dataFolder } = environment;
  const other = fs.readdirSync(dataFolder).findLast((name) => /^index-v\d+\.vectors$/.test(name));
  if (!other) return false;
  fs.copyFileSync(path.join(dataFolder, other), fileOf(environment));
  return true;
}

/** The sessions' vectors, kept from one keystroke to the next. */
let loaded = { build: "", lastId: 0, vectors: new Map<string, Int8Array>() };

export class Vectors {
  private constructor(private readonly database: Database) {}

  /** Undefined when there are none, or none of this model. */
  static async use<Result>(
    environment: Environment,
    model: string | undefined,
    work: (vectors: Vectors) => Result | Promise<Result>,
  ): Promise<Result | undefined> {
    if (!fs.existsSync(fileOf(environment))) return undefined;
    const vectors = new Vectors(await Database.open(fileOf(environment)));
    try {
      const stored = vectors.model();
      return stored && stored === (model ?? stored) ? await work(vectors) : undefined;
    } finally {
      vectors.database.close();
    }
  }

  /** Makes the file, or empties one that another model filled. */
  static async prepare(environment: Environment, model: string): Promise<void> {
    const isInherited = inheritVectors(environment);
    createPrivately(fileOf(environment));
    const database = await Database.open(fileOf(environment));
    try {
      if (new Vectors(database).model() === model) {
        // Messages may have other places now, so each session is looked at again. Its texts keep their vectors.
        if (isInherited) database.exec("UPDATE sessions SET stamp = 0");
        return;
      }
      database.exec("PRAGMA secure_delete = ON");
      database.transaction(() => {
        database.exec(SCHEMA);
        database.run("INSERT INTO meta VALUES (?, ?)", model, crypto.randomUUID());
      });
    } finally {
      database.close();
    }
  }

  private model(): string | undefined {
    return this.database.value("PRAGMA user_version") ? this.database.value("SELECT model FROM meta") : undefined;
  }

  /** By session name, the state of the session when it was embedded. */
  stamps(): Map<string, number> {
    const json = this.database.value<string>("SELECT json_group_array(json_array(name, stamp)) FROM sessions");
    return new Map(JSON.parse(json ?? "[]") as [string, number][]);
  }

  /** Also those that are only partly embedded. */
  names(): string[] {
    return this.database.column("SELECT DISTINCT name FROM passages");
  }

  /** By session name. It may still hold sessions that have been removed. */
  ofSessions(): Map<string, Int8Array> {
    const build = this.database.value<string>("SELECT build FROM meta") ?? "";
    if (loaded.build !== build) loaded = { build, lastId: 0, vectors: new Map() };
    const sql = "SELECT id, name, vector FROM sessions WHERE id > ? ORDER BY id";
    for (const row of this.database.all<{ id: number; name: string; vector: Uint8Array }>(sql, loaded.lastId)) {
      loaded.vectors.set(row.name, signed(row.vector));
      loaded.lastId = row.id;
    }
    return loaded.vectors;
  }

  ofPassages(name: string): StoredPassage[] {
    const sql = "SELECT position, hash, role, atMs, vector FROM passages WHERE name = ?";
    const rows = this.database.all<PassagePlace & { vector: Uint8Array }>(sql, name);
    return rows.map((row) => ({ ...row, vector: signed(row.vector) }));
  }

  /** From whichever session has the same text. */
  ofText(hash: number): Int8Array | undefined {
    const blob = this.database.value<Uint8Array>("SELECT vector FROM passages WHERE hash = ? LIMIT 1", hash);
    return blob && signed(blob);
  }

  /** Saves part of a long session, so that a kill does not lose it. */
  addPassages(name: string, passages: StoredPassage[]): void {
    this.write(() => this.insert(name, passages));
  }

  replace(name: string, stamp: number, vector: Int8Array, passages: StoredPassage[]): void {
    this.write(() => {
      this.delete(name);
      this.insert(name, passages);
      this.database.run("INSERT INTO sessions (name, stamp, vector) VALUES (?, ?, ?)", name, stamp, blobOf(vector));
    });
  }

  remove(names: string[]): void {
    if (names.length > 0) this.write(() => names.forEach((name) => this.delete(name)));
  }

  /** Much of a text can be guessed from its vector, so what is deleted is overwritten. */
  private write(work: () => void): void {
    this.database.exec("PRAGMA secure_delete = ON");
    this.database.transaction(work);
  }

  private insert(name: string, passages: StoredPassage[]): void {
    const sql = "INSERT OR IGNORE INTO passages VALUES (?, ?, ?, ?, ?, ?)";
    for (const { position, hash, role, atMs, vector } of passages)
      this.database.run(sql, name, position, hash, role, atMs, blobOf(vector));
  }

  private delete(name: string): void {
    for (const table of ["sessions", "passages"]) this.database.run(`DELETE FROM ${table} WHERE name = ?`, name);
  }
}

export function isVectorDamage(error: unknown, environment: Environment): boolean {
  return isDamage(error) && failedFileOf(error) === fileOf(environment);
}

/** Those of every version of the index. */
export function removeVectors({ dataFolder }: Environment): void {
  for (const name of fs.readdirSync(dataFolder))
    if (/^index-v\d+\.vectors(-journal)?$/.test(name)) fs.rmSync(path.join(dataFolder, name), { force: true });
}

export async function forgetVectors(environment: Environment, name: string): Promise<void> {
  try {
    await Vectors.use(environment, undefined, (vectors) => vectors.remove([name]));
  } catch (error) {
    if (!isVectorDamage(error, environment)) throw error;
    removeVectors(environment);
  }
}
