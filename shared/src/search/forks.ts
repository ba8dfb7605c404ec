import type { Snapshot } from "../store/reading/snapshot";
import { countBelow } from "./postings";
import { Tier, type Match } from "./rank";

const MAX_DEPTH = 50;

/** A fork that matches only in what it repeats is left out while a session that it repeats ranks as high. */
export function withoutRepeatingForks(matches: Match[], { catalog }: Snapshot): Match[] {
  const forks = matches.filter(({ listing }) => listing.inheritedUntil !== undefined && listing.parentId);
  if (forks.length === 0) return matches;
  const tiers = new Map(matches.map(({ listing, tier }) => [listing.key, tier]));
  const parentIds = new Set(catalog.listings.map(({ parentId }) => parentId));
  const parents = new Map(
    catalog.listings.filter(({ id }) => parentIds.has(id)).map((listing) => [listing.id, listing]),
  );

  const repeats = ({ listing, tier, hits: rows = new Float64Array() }: Match): boolean => {
    const hasOwnHit = countBelow(rows, (listing.inheritedUntil ?? 0) + 1) < rows.length;
    const hasOwnMarks = listing.pinned || listing.renamed || listing.tags?.length;
    if (hasOwnHit || (hasOwnMarks && tier === Tier.Title) || rows.length === 0) return false;
    let parent = parents.get(listing.parentId ?? "");
    for (let depth = 0; parent && depth < MAX_DEPTH; depth++, parent = parents.get(parent.parentId ?? "")) {
      if ((tiers.get(parent.key) ?? Infinity) <= tier)
        return tier !== Tier.Title || listing.title.startsWith(parent.title);
    }
    return false;
  };
  const repeating = new Set(forks.filter(repeats));
  return matches.filter((match) => !repeating.has(match));
}
