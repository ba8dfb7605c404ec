/** The sessions' titles, tags, projects and branches, laid out so that a keystroke need not visit each session. */
import { groupBy } from "../base/group-by";
import type { Listing } from "../store/reading/catalog";
import { projectOf, type Snapshot } from "../store/reading/snapshot";
import { tokensOf } from "../store/words";
import { FoldedText } from "./matching/folded-text";
import { Memory } from "./postings";

/** A session's title and tags, or a project and branch. */
export interface Label {
  text: FoldedText;
  /** The sessions that have it. */
  keys: number[];
}

const nameOf = ({ title, tags }: Listing): string => (tags?.length ? [title, ...tags].join("\n") : title);

class LabelIndex {
  readonly places: Label[];
  private readonly allNames: FoldedText;
  /** Where each listing's name ends in `allNames`. */
  private readonly ends: number[];
  private readonly names: (Label | undefined)[];
  private words?: string[];

  constructor(private readonly listings: Listing[]) {
    const names = listings.map(nameOf);
    let end = 0;
    this.ends = names.map((name) => (end += name.length + 1));
    this.allNames = new FoldedText(names.join("\n"));
    this.names = names.map(() => undefined);
    const byProject = groupBy(listings, ({ projectPath }) => projectPath ?? "");
    this.places = [...byProject].flatMap(([projectPath, ofProject]) =>
      Array.from(
        groupBy(ofProject, ({ branch }) => branch ?? ""),
        ([branch, alike]) => ({
          text: new FoldedText(`${projectPath && projectOf(alike[0])}\n${branch}`),
          keys: alike.map(({ key }) => key),
        }),
      ),
    );
  }

  /** The names that have this folded text anywhere in them. */
  namesContaining(folded: string): Label[] {
    const { allNames, ends, listings } = this;
    const nameAt = (at: number): Label =>
      (this.names[at] ??= { text: new FoldedText(nameOf(listings[at]!)), keys: [listings[at]!.key] });
    if (!folded) return listings.map((_, at) => nameAt(at));
    const found: Label[] = [];
    for (let [place, at] = [-1, -1]; (place = allNames.folded.indexOf(folded, place + 1)) >= 0;) {
      const original = allNames.originalIndex(place);
      if (original < (ends[at] ?? 0)) continue;
      do at++;
      while (ends[at]! <= original);
      found.push(nameAt(at));
    }
    return found;
  }

  /** Does now what the first keystrokes would. */
  warmUp(): void {
    void this.allNames.folded;
    this.vocabulary();
  }

  /** Those of titles first, and the most recently used first. */
  vocabulary(): string[] {
    if (this.words) return this.words;
    const texts = [this.allNames, ...this.places.map(({ text }) => text)].map(({ original }) => original);
    const pieces = new Set(texts.join(" ").split(" "));
    return (this.words = [...new Set(tokensOf([...pieces].join(" ")))]);
  }
}

const indexes = new Memory<LabelIndex>(() => false);

export function labelsIn(snapshot: Snapshot): LabelIndex {
  return indexes.get(snapshot, "", () => new LabelIndex(snapshot.catalog.listings));
}
