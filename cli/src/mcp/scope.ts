import { environmentOf, expandPath, LeftoffError, type SearchRequest, type SearchResult } from "@leftoff/shared";
import { existsSync } from "node:fs";
import * as z from "zod";
import type { ToolContext } from "./tool";

const LISTED_PROJECTS = 20;

export const PROJECT = z
  .string()
  .optional()
  .describe("A project's name or path, or \"all\". The default is the working folder's.");

export const SCOPE = {
  project: PROJECT,
  after: z.string().optional().describe("From this time: a date, 8h, 3d, today, week or month."),
  before: z.string().optional().describe("Up to this time."),
  include_hidden: z.boolean().default(false).describe("Add archived, empty and scripted sessions."),
};

export type Scope = Partial<z.infer<z.ZodObject<typeof SCOPE>>>;

/** The folders of a project; undefined for all projects. */
export async function foldersOf(
  { engine, cwd }: ToolContext,
  project: string | undefined,
): Promise<string[] | undefined> {
  if (!project) return [cwd];
  if (project === "all") return undefined;
  const { projects } = await engine.facets({});
  const folder = expandPath(project, environmentOf().userHome, cwd);
  const known = projects.filter(({ name, path }) => name.toLowerCase() === project.toLowerCase() || path === folder);
  if (known.length > 0) return known.map(({ path }) => path);
  if (existsSync(folder)) return [folder];
  const names = projects.slice(0, LISTED_PROJECTS).map(({ name }) => name);
  throw new LeftoffError(`There is no project "${project}". Use a path, or one of: ${["all", ...names].join(", ")}.`);
}

export async function scoped(context: ToolContext, scope: Scope): Promise<Omit<SearchRequest, "query">> {
  const folders = await foldersOf(context, scope.project);
  return {
    folders: folders ?? [context.cwd],
    here: folders !== undefined,
    all: scope.include_hidden,
    filters: { since: scope.after, until: scope.before },
  };
}

/** Where else to look, after a search that left something out. */
export function leftOut(results: SearchResult[]): string[] {
  return [
    results.some((result) => result.elsewhereCount > 0) && 'Other projects have matches: pass project="all".',
    results.some((result) => result.archivedCount > 0) && "Archived sessions match: pass include_hidden=true.",
    results.some((result) => result.partial) &&
      "The search stopped after 3 seconds: narrow it with a literal word, hide or after.",
  ].filter((note) => note !== false);
}

/** The `more` of a result. */
export function notes(...all: (string | null | false | undefined)[]): string | null {
  return all.filter(Boolean).join(" ") || null;
}
