/** The sessions' titles, tags, projects and branches, laid out so that a keystroke need not visit each session. */
import { groupBy } from "../base/group-by";
import type { Listing } from "../store/reading/catalog";
import { projectOf, type Snapshot } from "../store/reading/snapshot";
import { tokensOf } from "../store/words";
import { FoldedText } from "./matching/folded-text";
import { phraseTerm, type Term } from "./matching/terms";
import { Memory } from "./memory";

/** No label holds it, and a space in a phrase does not match it. */
const SEPARATOR = "\0";

/** The sessions' distinct texts, joined so that a single pass searches them all. */
export class Labels {
  readonly all: FoldedText;
  /** Where the next one starts. */
  private readonly ends: number[];

  /** The sessions of a group have the same text. */
  constructor(
    private readonly groups: Listing[][],
    private readonly textOf: (listing: Listing) => string,
  ) {
    const texts = groups.map((group) => textOf(group[0]!));
    let end = 0;
    this.ends = texts.map((text) => (end += text.length + 1));
    this.all = new FoldedText(texts.join(SEPARATOR));
  }

  holds(listing: Listing, term: Term): boolean {
    return term.find(new FoldedText(this.textOf(listing)), "chat", 1).length > 0;
  }

  /** Not for a pattern, which may look at where its text starts and ends. */
  holding(term: Term): Listing[] {
    const { all, ends, groups } = this;
    // The parts of "retryPolicy" may lie apart, but not in two labels.
    const firstPart = term.word && term.word.parts.length > 1 ? phraseTerm(term.word.parts[0]!) : undefined;
    const found: Listing[] = [];
    let [at, last] = [0, -1];
    for (const range of (firstPart ?? term).find(all, "chat", Infinity)) {
      while (ends[at]! <= range[0]) at++;
      if (range[1] < ends[at]! && at !== last) groups[(last = at)]!.forEach((listing) => found.push(listing));
    }
    return firstPart ? found.filter((listing) => this.holds(listing, term)) : found;
  }
}

class LabelIndex {
  /** Titles and tags. */
  readonly names: Labels;
  /** Projects and branches. */
  readonly places: Labels;
  private words?: string[];

  constructor(listings: Listing[]) {
    this.names = new Labels(
      listings.map((listing) => [listing]),
      ({ title, tags }) => (tags?.length ? [title, ...tags].join("\n") : title),
    );
    const places = [...groupBy(listings, (listing) => listing.projectPath ?? "").values()].flatMap((project) => [
      ...groupBy(project, (listing) => listing.branch ?? "").values(),
    ]);
    this.places = new Labels(
      places,
      (listing) => `${listing.projectPath ? projectOf(listing) : ""}\n${listing.branch ?? ""}`,
    );
  }

  /** Does now what the first keystrokes would. */
  warmUp(): void {
    for (const { all } of [this.names, this.places]) void all.folded;
    this.vocabulary();
  }

  /** Those of titles first, and the most recently used first. */
  vocabulary(): string[] {
    if (this.words) return this.words;
    const pieces = new Set(`${this.names.all.original} ${this.places.all.original}`.split(/[\s\0]/));
    return (this.words = [...new Set(tokensOf([...pieces].join(" ")))]);
  }
}

const indexes = new Memory<LabelIndex>(() => false);

export function labelsIn(snapshot: Snapshot): LabelIndex {
  return indexes.get(snapshot, "", () => new LabelIndex(snapshot.catalog.listings));
}
