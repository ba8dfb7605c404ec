import { type LineChanges, diffChanges } from "./tools";

export interface PatchedFile extends LineChanges {
  path: string;
}

/** The files of a patch in the `*** Begin Patch` form that OpenAI's models write. A moved file has its new path. */
export function patchedFiles(patch: string): PatchedFile[] {
  return patch
    .split(/^\*\*\* (?:Add|Update|Delete) File: /m)
    .slice(1)
    .map((section) => {
      const [name = ""] = section.split("\n", 1);
      const body = section.slice(name.length);
      return { path: (/^\n\*\*\* Move to: (.+)/.exec(body)?.[1] ?? name).trim(), ...diffChanges(body) };
    })
    .filter(({ path }) => path !== "");
}
