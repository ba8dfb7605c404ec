import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";

const manifest = createRequire(__filename).resolve("@raycast/api/package.json");
export const TYPINGS = path.join(path.dirname(manifest), "types", "index.d.ts");

const source = fs.readFileSync(TYPINGS, "utf8");

/** An enum read from the real typings, so that its members cannot drift. `within` names its namespace. */
export function realEnum<Enum>(name: string, within?: string): Enum {
  const from = within ? source.indexOf(`declare namespace ${within} {`) : 0;
  const body = new RegExp(`${within ? "export" : "declare"} enum ${name} \\{([^]*?)\\n\\s*\\}`).exec(
    source.slice(from),
  )?.[1];
  if (!body) throw new Error(`@raycast/api has no enum ${name}`);
  return Object.fromEntries([...body.matchAll(/^\s*(\w+) = "(.*)"/gm)].map((match) => [match[1], match[2]])) as Enum;
}
