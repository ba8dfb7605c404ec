/** The labels of every session as one text. One pass over it takes a fraction of the time of one for each session. */
import { countBelow } from "../../index/row-lists";
import { projectOf, type Listing } from "../../sessions/catalog";
import { FoldedText } from "../matching/folded-text";
import type { Term } from "../matching/terms";

/** The most telling first. A name is a title with its tags. */
export const FIELDS = ["name", "branch", "project"] as const;
export type LabelField = (typeof FIELDS)[number];

/** By session key: the most telling of its labels that match. */
export type LabelMatches = Map<number, LabelField>;

export function nameOf({ title, tags }: Listing): string {
  return tags?.length ? [title, ...tags].join("\n") : title;
}

export function labelsOf(listing: Listing): Record<LabelField, string> & { id: number } {
  const { key, branch = "", projectPath } = listing;
  return { id: key, name: nameOf(listing), branch, project: projectPath ? projectOf(listing) : "" };
}

export class LabelText {
  private readonly text: FoldedText;
  /** Where each label ends. Each session has one for each field. */
  private readonly ends: Float64Array;

  constructor(readonly listings: Listing[]) {
    const projects = new Map<string | undefined, string>();
    const labels: string[] = [];
    listings.forEach((listing) => {
      const { branch = "", projectPath } = listing;
      if (!projects.has(projectPath)) projects.set(projectPath, labelsOf(listing).project);
      labels.push(nameOf(listing), branch, projects.get(projectPath)!);
    });
    this.text = new FoldedText(labels.join("\n"));
    this.ends = new Float64Array(labels.length);
    for (let at = 0, end = -1; at < labels.length; at++) this.ends[at] = end += labels[at]!.length + 1;
  }

  /** The first `limit` sessions whose labels contain any of these pieces of tokens, which need no escaping. */
  containing(pieces: string[], limit = Infinity): Listing[] {
    const { text, ends, listings } = this;
    const found = new Set<Listing>();
    for (const { index } of text.folded.matchAll(new RegExp(pieces.join("|"), "g"))) {
      const listing = listings[Math.floor(countBelow(ends, text.originalIndex(index)) / FIELDS.length)];
      if (listing && found.add(listing).size >= limit) break;
    }
    return [...found];
  }

  /** For a term that matches in one stretch, with no line end in it. */
  matches(term: Term): LabelMatches {
    const { text, ends, listings } = this;
    const matches: LabelMatches = new Map();
    let label = 0;
    term.find(text, "chat", Infinity).forEach((range) => {
      while (ends[label]! < range[0]) label++;
      const { key } = listings[Math.floor(label / FIELDS.length)]!;
      if (!matches.has(key)) matches.set(key, FIELDS[label % FIELDS.length]!);
    });
    return matches;
  }
}
