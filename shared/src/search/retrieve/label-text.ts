/** The labels of every session as one text. One pass over it takes a fraction of the time of one for each session. */
import type { Rows } from "../../index/row-lists";
import { projectOf, type Listing } from "../../sessions/catalog";
import { findText } from "../matching/find";
import { FoldedText, type Edge } from "../matching/folded-text";

/** The most telling first. A name is a title with its tags. */
export const FIELDS = ["name", "branch", "project"] as const;
export type LabelField = (typeof FIELDS)[number];

/** By session key: the most telling of its labels that match. */
export type LabelMatches = Map<number, LabelField>;

export function nameOf({ title, tags }: Listing): string {
  return tags?.length ? [title, ...tags].join("\n") : title;
}

export function projectLabel(listing: Listing): string {
  return listing.projectPath ? projectOf(listing) : "";
}

const WORD_AROUND = /(?<=(\S*))\S*/y;

/** Its labels are numbered in order: each session has one for each field. */
export class LabelText {
  private readonly text: FoldedText;
  /** Where each label ends. */
  private readonly ends: Float64Array;

  constructor(readonly listings: Listing[]) {
    const projects = new Map<string | undefined, string>();
    const labels: string[] = [];
    listings.forEach((listing) => {
      const { branch = "", projectPath } = listing;
      if (!projects.has(projectPath)) projects.set(projectPath, projectLabel(listing));
      labels.push(nameOf(listing), branch, projects.get(projectPath)!);
    });
    this.text = new FoldedText(labels.join("\n"));
    this.ends = new Float64Array(labels.length);
    for (let at = 0, end = -1; at < labels.length; at++) this.ends[at] = end += labels[at]!.length + 1;
  }

  /** The words between spaces that contain any of these pieces of tokens, which need no escaping, and each one's labels. */
  wordsContaining(pieces: string[], start: Edge): Map<string, number[]> {
    const { text, ends } = this;
    const words = new Map<string, number[]>();
    let label = 0;
    findText(text, new RegExp(pieces.join("|"), "g"), false, [start, "anywhere"], Infinity).forEach((range) => {
      while (ends[label]! < range[0]) label++;
      WORD_AROUND.lastIndex = range[0];
      const around = WORD_AROUND.exec(text.original)!;
      const word = around[1] + around[0];
      if (!words.get(word)?.push(label)) words.set(word, [label]);
    });
    return words;
  }

  sessionsOf(labels: Rows): LabelMatches {
    const matches: LabelMatches = new Map();
    labels.forEach((label) => {
      const { key } = this.listings[Math.floor(label / FIELDS.length)]!;
      if (!matches.has(key)) matches.set(key, FIELDS[label % FIELDS.length]!);
    });
    return matches;
  }
}
