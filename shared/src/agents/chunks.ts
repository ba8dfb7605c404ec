import type { Scribe } from "./scribe";

export type Voice = "answer" | "thinking";

/** Streams split their text anywhere, even inside a word, so neighbouring chunks of one voice make one message. */
export class Chunks {
  private open?: { voice: Voice; id: string; scribe: Scribe; pieces: string[] };

  /** `id` and `scribe` count only when this chunk begins a message. */
  add(voice: Voice, text: string, id: () => string, scribe: Scribe): void {
    if (this.open?.voice !== voice) this.flush();
    (this.open ??= { voice, id: id(), scribe, pieces: [] }).pieces.push(text);
  }

  /** A whole answer, which may repeat the chunks that announced it. */
  settle(text: string, id: () => string, scribe: Scribe): void {
    if (this.open?.voice === "answer" && text.startsWith(this.open.pieces.join(""))) this.open.pieces = [];
    else this.flush();
    this.add("answer", text, id, scribe);
    this.flush();
  }

  flush(): void {
    if (!this.open) return;
    const { voice, id, scribe, pieces } = this.open;
    this.open = undefined;
    if (voice === "answer") scribe.say("agent", id, pieces.join("").trim());
    else scribe.think(id, pieces.join("").trim());
  }
}
