import fs from "node:fs";
import path from "node:path";
import { makeFolderUnder } from "../base/private-file";
import type { Link } from "./ssh";
import type { Survey } from "./survey";
import { fetchTables, UnreadableDatabase } from "./tables";

/** Beside a mirrored database: how the far file stood when it was last read, since comparing rows reads all of them. */
const STAMP = ".leftoff-stamp";

/** Returns what was left out. */
export async function fetchDatabases(link: Link, { homes, hasSqlite }: Survey, root: string): Promise<string[]> {
  const leftOut = new Set<string>();
  for (const { agent, history, folder, databases } of homes) {
    if (!history.databases) continue;
    const home = path.join(root, folder);
    for (const { name, stamp, tables } of databases) {
      const file = path.join(home, name);
      if (
        stamp &&
        fs.existsSync(file) &&
        fs.existsSync(file + STAMP) &&
        fs.readFileSync(file + STAMP, "utf8") === stamp
      )
        continue;
      try {
        if (!hasSqlite) throw new UnreadableDatabase(`install sqlite3 on ${link.host} to have its history tables read`);
        makeFolderUnder(root, path.dirname(file));
        await fetchTables(link, `${folder}/${name}`, file, tables);
        fs.writeFileSync(file + STAMP, stamp);
      } catch (error) {
        if (!(error instanceof UnreadableDatabase)) throw error;
        const what = `${agent.name}'s ${path.basename(name)}`;
        leftOut.add(`${what} was left out. It may hold credentials too, so it is never copied: ${error.message}.`);
      }
    }
    const mirrored = (fs.existsSync(home) ? fs.readdirSync(home, { recursive: true, encoding: "utf8" }) : [])
      .filter((name) => name.endsWith(STAMP))
      .map((name) => name.slice(0, -STAMP.length));
    for (const gone of mirrored.filter((name) => !databases.some((database) => database.name === name)))
      for (const name of [gone, gone + STAMP]) fs.rmSync(path.join(home, name), { force: true });
  }
  return [...leftOut];
}
