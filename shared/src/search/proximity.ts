import path from "node:path";
import { isWithin, normalFolder } from "../base/folders";
import { checkoutOf, type Projects } from "../user/projects";
import type { Listing } from "../sessions/catalog";
import { remoteKeysOf } from "../sessions/far-projects";

/** How near a session is to where the user works. */
export enum Proximity {
  Elsewhere,
  Project,
  Folder,
  Branch,
}

export function proximityTo(projects: Projects, folders: string[] = []): (listing: Listing) => Proximity {
  const places = folders.map((typed) => {
    const folder = normalFolder(path.resolve(typed));
    const checkout = checkoutOf(folder);
    return {
      folder,
      root: checkout?.root,
      branch: checkout?.branch,
      project: checkout?.mainCheckout ?? projects.pathOf(folder),
    };
  });
  if (places.length === 0) return () => Proximity.Elsewhere;
  let remotes: string[] | undefined;
  return ({ cwd = "", projectPath, branch, machine, far }) => {
    if (machine) {
      remotes ??= places.flatMap(({ project }) => remoteKeysOf(project));
      return far?.remotes.some((remote) => remotes?.includes(remote)) ? Proximity.Project : Proximity.Elsewhere;
    }
    let nearest = Proximity.Elsewhere;
    for (const place of places) {
      if (
        projectPath !== place.project &&
        cwd !== place.folder &&
        !(place.root && projectPath === cwd && isWithin(cwd, place.root))
      )
        continue;
      const inFolder = isWithin(cwd, place.root ?? place.folder);
      const onBranch = branch && place.branch ? branch === place.branch : inFolder;
      nearest = Math.max(nearest, !inFolder ? Proximity.Project : onBranch ? Proximity.Branch : Proximity.Folder);
    }
    return nearest;
  };
}
