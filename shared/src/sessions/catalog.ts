import fs from "node:fs";
import type { SessionRef } from "../api";
import { folderName, isWithin } from "../base/folders";
import { Projects } from "../user/projects";
import { sessionKey } from "../base/session-ref";
import type { Database } from "../base/sqlite";
import { oneLine } from "../base/text";
import { briefsChangedAfter, sessionKeys } from "../index/reading/briefs";
import { readMeta } from "../index/file";
import type { Brief } from "../index/records";
import { tagsOf, type Marks } from "../user/marks";
import type { UserData } from "../user/user-data";
import { distinctNames, projectLocator } from "./project-places";
import { FAR_REPOSITORIES, type FarRepositories } from "../user/machines";
import { farLocator, type FarPlace } from "./far-projects";

/** A brief with the user's marks and moved folders applied. */
export interface Listing extends Omit<Brief, "archived">, FarPlace {
  archived?: boolean;
  pinned?: boolean;
  renamed?: boolean;
}

export function projectOf(listing: Pick<Listing, "projectPath">): string {
  return listing.projectPath ? folderName(listing.projectPath) : "No folder";
}

export function byKey(listings: Listing[]): Map<number, Listing> {
  const map = new Map<number, Listing>();
  listings.forEach((listing) => map.set(listing.key, listing));
  return map;
}

/** Every session's listing, in memory. It reloads only what changed since it last looked. */
export class Catalog {
  /** Most recently active first. */
  listings: Listing[] = [];
  byKey = new Map<number, Listing>();
  /** Of all the listings. */
  messageCount = 0;
  /** Changes with the index's rows. */
  indexRevision = "";
  /** Changes with the marks too. */
  revision = "";

  private readonly briefs = new Map<number, Brief>();
  private byId?: Map<string, Listing>;
  private loaded = { build: "", revision: 0, user: "", marks: "" };
  private projectNames?: Map<string, string>;

  constructor(private readonly userHome: string) {}

  update(index: Database, user: UserData): void {
    const before = this.indexRevision;
    index.transaction(() => this.loadBriefs(index), "DEFERRED");
    if (this.indexRevision === before && user.revision() === this.loaded.user) return;
    this.loaded.user = user.revision();
    const stored = [
      user.collection<Marks>("marks").entries(),
      user.collection<string>("moves").entries(),
      user.collection("forgotten").entries(),
      user.collection<FarRepositories>(FAR_REPOSITORIES).entries(),
    ] as const;
    const marks = JSON.stringify(stored);
    if (this.indexRevision === before && marks === this.loaded.marks) return;
    this.loaded.marks = marks;
    this.revision = `${this.indexRevision}.${this.loaded.user}`;
    this.list(user, new Map(stored[0]), stored[1], new Set(stored[2].map(([name]) => name)));
    this.placeFarSessions(new Map(stored[3]));
  }

  find(ref: SessionRef): Listing | undefined {
    this.byId ??= new Map(this.listings.map((listing) => [listing.id, listing]));
    const found = this.byId.get(ref.id);
    return !found || found.agent === ref.agent
      ? found
      : this.listings.find(({ agent, id }) => id === ref.id && agent === ref.agent);
  }

  brief(key: number): Brief | undefined {
    return this.briefs.get(key);
  }

  /** For a heading or a row of statistics: `projectOf`, but different for two projects with one name. */
  projectName(projectPath: string | null | undefined): string {
    this.projectNames ??= distinctNames(this.listings.flatMap((listing) => listing.projectPath ?? []));
    return oneLine(this.projectNames.get(projectPath ?? "") ?? projectOf({ projectPath: projectPath ?? undefined }));
  }

  private loadBriefs(index: Database): void {
    const build = readMeta<string>(index, "build") ?? "";
    const revision = readMeta<number>(index, "revision") ?? 0;
    if (`${build}.${revision}` === this.indexRevision) return;
    const since = build === this.loaded.build ? this.loaded.revision : 0;
    const present = since ? sessionKeys(index) : new Set();
    for (const key of this.briefs.keys()) if (!present.has(key)) this.briefs.delete(key);
    for (const brief of briefsChangedAfter(index, since)) this.briefs.set(brief.key, brief);
    Object.assign(this.loaded, { build, revision });
    this.indexRevision = `${build}.${revision}`;
  }

  private list(user: UserData, marked: Map<string, Marks>, moves: [string, string][], forgotten: Set<string>): void {
    const briefs = [...this.briefs.values()];
    const twinIds = new Set(briefs.filter((brief) => brief.sameAs).map((brief) => brief.sameAs));
    const twins = twinIds.size
      ? briefs.filter((brief) => twinIds.has(brief.id) && !brief.sameAs).map((brief) => brief.id)
      : [];
    const projects = new Projects(user, this.userHome);
    const moved = folderMover(projects, moves);
    const locate = projectLocator(
      projects,
      briefs.filter(({ machine }) => !machine),
    );
    const hasMarks = marked.size + forgotten.size > 0;

    this.listings = [];
    this.byId = this.projectNames = undefined;
    for (const brief of briefs) {
      const name = hasMarks ? sessionKey(brief) : "";
      if (
        forgotten.has(name) ||
        (brief.sameAs &&
          !marked.has(name) &&
          (twins.includes(brief.sameAs) || [...forgotten].some((other) => other.endsWith(`:${brief.sameAs}`))))
      )
        continue;
      const marks = marked.get(name);
      const projectPath = brief.machine ? brief.projectPath : locate(brief);
      const located = projectPath === brief.projectPath ? undefined : { projectPath };
      const place = (moves.length && brief.cwd && !brief.machine ? moved(brief.cwd) : undefined) ?? located;
      this.listings.push(marks || place ? { ...brief, ...place, ...(marks && applyMarks(brief, marks)) } : brief);
    }
    this.listings.sort((a, b) => b.lastActiveAtMs - a.lastActiveAtMs || (a.id < b.id ? -1 : 1));
    this.byKey = byKey(this.listings);
    this.messageCount = this.listings.reduce((sum, { messageCount }) => sum + messageCount, 0);
  }

  private placeFarSessions(repositories: Map<string, FarRepositories>): void {
    const far = this.listings.filter(({ machine }) => machine).map(({ key }) => this.briefs.get(key)!);
    if (far.length === 0) return;
    const local = new Set(this.listings.flatMap(({ machine, projectPath }) => (!machine && projectPath) || []));
    const locate = farLocator(local, repositories, far);
    this.listings = this.listings.map((each) =>
      each.machine ? { ...each, ...locate(this.briefs.get(each.key)!) } : each,
    );
    this.byKey = byKey(this.listings);
  }
}

function applyMarks(brief: Brief, marks: Marks): Partial<Listing> {
  const name = marks.name ? { title: marks.name, titleRow: undefined, renamed: true } : {};
  return { ...name, pinned: marks.pinned, archived: marks.archived ?? brief.archived, tags: tagsOf(marks, brief.tags) };
}

/** A move holds only while the old folder is gone. */
function folderMover(
  projects: Projects,
  moves: [from: string, to: string][],
): (cwd: string) => Pick<Brief, "cwd" | "projectPath"> | undefined {
  const places = new Map<string, Pick<Brief, "cwd" | "projectPath"> | undefined>();
  const inForce = moves.filter(([from]) => !fs.existsSync(from)).sort((a, b) => b[0].length - a[0].length);
  return (original) => {
    if (!places.has(original)) {
      let cwd = original;
      // A project can move twice.
      for (let step = 0; step < inForce.length; step++) {
        const [from, to] = inForce.find(([from]) => isWithin(cwd, from)) ?? ["", ""];
        cwd = to + cwd.slice(from.length);
      }
      places.set(original, cwd === original ? undefined : { cwd, projectPath: projects.pathOf(cwd) });
    }
    return places.get(original);
  };
}
