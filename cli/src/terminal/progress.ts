import { bar, describeProgress, type IndexProgress } from "@leftoff/shared";
import { clip, render } from "./line";

const BAR_WIDTH = 24;
const REDRAW_MS = 80;
const ERASE_LINE = "\r\x1b[K";
/** An everyday refresh is over before a bar could be read. */
const FEW = { sessions: 5, bytes: 20e6 };

export interface ProgressBar {
  show(fraction: number, label: string): void;
  indexing(progress: IndexProgress): void;
  clear(): void;
}

/** One line on stderr that leaves no trace, and only in a terminal. */
export function progressBar(): ProgressBar {
  const { stderr } = process;
  let drawnAtMs = 0;

  const show = (fraction: number, label: string): void => {
    if (!stderr.isTTY || process.env.TERM === "dumb" || Date.now() - drawnAtMs < REDRAW_MS) return;
    drawnAtMs = Date.now();
    const line = [`[${bar(fraction, 1, BAR_WIDTH).padEnd(BAR_WIDTH)}]`, ` ${Math.floor(fraction * 100)}%  ${label}`];
    stderr.write(ERASE_LINE + render(clip(line, (stderr.columns || 80) - 1)));
  };

  return {
    show,
    indexing(progress) {
      if (progress.sessionCount < FEW.sessions && progress.byteCount < FEW.bytes) return;
      show(Math.min(1, progress.bytesRead / (progress.byteCount || 1)), describeProgress(progress));
    },
    clear() {
      if (drawnAtMs) stderr.write(ERASE_LINE);
    },
  };
}
