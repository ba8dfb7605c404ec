import { windowCaughtUp } from "./window";

/** The longest gap within a double click, by the systems' defaults. */
const DOUBLE_CLICK_MS = 500;

/** A row's button may take the row away, which puts the next one under the second half of a double click. */
export class DoubleClickGuard {
  private untilMs = 0;
  private awaitsRedraw = false;

  get isUp(): boolean {
    return Date.now() < this.untilMs;
  }

  pressed(): void {
    this.untilMs = Date.now() + DOUBLE_CLICK_MS;
    this.awaitsRedraw = true;
  }

  async redrawn(): Promise<void> {
    if (!this.awaitsRedraw) return;
    this.awaitsRedraw = false;
    this.untilMs = Infinity;
    await windowCaughtUp();
    this.untilMs = Date.now() + DOUBLE_CLICK_MS;
  }
}

/**
 * A row may open another screen, which puts one of its own rows under the second half of a double click. The editor
 * reports a click like Enter, but the arrow keys reach a row one step at a time, and a click jumps to it.
 */
export class SecondClickGuard {
  private untilMs = 0;
  private awaitsRows = false;
  /** The row that was made active, or stepped to from there. */
  private place = 0;

  arm(): void {
    this.awaitsRows = true;
  }

  disarm(): void {
    this.awaitsRows = false;
    this.untilMs = 0;
  }

  async drawn(activePlace: number): Promise<void> {
    if (!this.awaitsRows) return;
    [this.awaitsRows, this.place, this.untilMs] = [false, activePlace, Infinity];
    await windowCaughtUp();
    if (this.untilMs) this.untilMs = Date.now() + DOUBLE_CLICK_MS;
  }

  moved(place: number): void {
    if (Math.abs(place - this.place) === 1) this.place = place;
  }

  catches(place: number): boolean {
    return Date.now() < this.untilMs && place >= 0 && Math.abs(place - this.place) > 1;
  }
}
