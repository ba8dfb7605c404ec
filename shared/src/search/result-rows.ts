import type { FoundBy, SessionRow } from "../api";
import type { Database } from "../base/sqlite";
import { timesOf } from "../index/reading/select-rows";
import { countBelow, includesRow, type Rows } from "../index/row-lists";
import { subagentRows } from "../index/rows";
import type { Listing } from "../sessions/catalog";
import type { Matches } from "./matches";
import { mergeRanges } from "./matching/find";
import { wordTerm } from "./matching/terms";
import type { Findings } from "./retrieve/findings";
import { projectLabel, type LabelField } from "./retrieve/label-text";
import { lacksMostWords } from "./retrieve/meaning";
import { Highlighter } from "./snippets";

/** The main conversation is in order of time, and subagents nearly so. */
const SUBAGENT_ROWS_COMPARED = 200;

function edgeRows(hits: Rows, key: number, which: "max" | "min"): number[] {
  const split = countBelow(hits, subagentRows(key)[0]);
  const [main, subagents] = [hits.subarray(0, split), hits.subarray(split)];
  return which === "max"
    ? [...main.subarray(-1), ...subagents.subarray(-SUBAGENT_ROWS_COMPARED)]
    : [...main.subarray(0, 1), ...subagents.subarray(0, SUBAGENT_ROWS_COMPARED)];
}

/** By session key, the time of its newest hit or of its first. */
export async function hitTimes(
  index: Database,
  findings: Findings,
  listings: Listing[],
  which: "max" | "min",
): Promise<Map<number, number | null>> {
  await findings.lookUp(listings.map(({ key }) => key));
  return timesOf(
    index,
    listings.flatMap(({ key }) => edgeRows(findings.hitsIn(key), key, which)),
    which,
  );
}

/** The most telling label that matches, but for the title, which every row shows. */
function matchingLabel(listing: Listing, { evidence }: Findings, highlighter: Highlighter): FoundBy | undefined {
  const labels: [LabelField, FoundBy["label"], string][] = [
    ["name", "Tag", (listing.tags ?? []).join(", ")],
    ["branch", "Branch", listing.branch ?? ""],
    ["project", "Project", projectLabel(listing)],
  ];
  return labels
    .filter(([field]) => evidence.some((each) => each.labels.get(listing.key) === field))
    .map(([, label, text]) => ({ label, ...highlighter.snippetOf(text) }))
    .find(({ ranges }) => ranges.length > 0);
}

/** What a search adds to each of these sessions. */
export async function describeMatches(
  page: Listing[],
  findings: Findings,
  { passages, similar }: Partial<Matches>,
  direct: Map<Listing, FoundBy>,
): Promise<Pick<SessionRow, "hit" | "foundBy" | "hitCount" | "missing" | "byMeaning" | "titleRanges">[]> {
  const terms = findings.evidence.flatMap(({ term, typos }) => [term, ...typos.map((word) => wordTerm(word, false))]);
  const labels = new Highlighter(terms);
  const keys = passages ? page.map(({ key }) => key) : [];
  await findings.lookUp(keys);
  const byMeaning = keys.filter((key) => similar?.has(key) && lacksMostWords(findings, key));
  for (const key of byMeaning) await passages?.readClosest(key, similar!.get(key)!);
  await passages?.read(keys);
  return page.map((listing) => {
    const { key, title } = listing;
    const titleRanges = mergeRanges(labels.rangesIn(title, "chat").flat());
    if (!passages) return { hitCount: 0, titleRanges };
    const [hits, passage, missing] = [findings.hitsIn(key), passages.of(key), findings.missingIn(key)];
    // A passage with only some of a pasted address, such as its "https", would not say why the session is listed.
    if (direct.has(listing) && (!passage || missing.length > 0))
      return { foundBy: direct.get(listing), hitCount: 0, titleRanges };
    const foundBy = !passage && matchingLabel(listing, findings, labels);
    return {
      ...(passage && { hit: passage.hit }),
      ...(foundBy && { foundBy }),
      ...(missing.length > 0 && { missing: missing.map(({ typed }) => typed) }),
      ...(byMeaning.includes(key) && { byMeaning: true }),
      hitCount: hits.length + (passage && !includesRow(hits, passage.row) ? 1 : 0),
      titleRanges,
    };
  });
}
