import { sessionKey, type Session } from "@leftoff/shared";

const REARM_POINTS = 10;
const MOST_WARNINGS = 3;
const WINDOW_MS = 10 * 60_000;

interface Warned {
  level: number;
  /** The highest fill seen since. */
  peak: number;
  compactions: number;
}

/** Plain data, so that every window of the editor can share it. */
export interface AlarmState {
  warned: Record<string, Warned>;
  warnedAtMs: number[];
}

function levelOf({ percent, windowIsGuess }: NonNullable<Session["context"]>): number {
  return percent >= 90 ? 90 : percent >= 80 && !windowIsGuess ? 80 : 0;
}

/** Which of the live sessions to warn about now. One that the rate limit holds back is due again at the next check. */
export function checkContext(
  live: Session[],
  before: AlarmState,
  nowMs: number,
): { due: Session[]; state: AlarmState } {
  const state: AlarmState = { warned: {}, warnedAtMs: before.warnedAtMs.filter((atMs) => nowMs - atMs < WINDOW_MS) };
  const due: Session[] = [];
  for (const session of live.toSorted((a, b) => (b.contextPercent ?? 0) - (a.contextPercent ?? 0))) {
    const { context, compactions } = session;
    if (!context) continue;
    const key = sessionKey(session);
    const earlier = before.warned[key];
    let { level, peak } = earlier?.compactions === compactions ? earlier : { level: 0, peak: 0 };
    if (context.percent <= peak - REARM_POINTS) [level, peak] = [Math.min(level, levelOf(context)), context.percent];
    if (levelOf(context) > level && state.warnedAtMs.length < MOST_WARNINGS) {
      level = levelOf(context);
      state.warnedAtMs.push(nowMs);
      due.push(session);
    }
    if (level) state.warned[key] = { level, peak: Math.max(peak, context.percent), compactions };
  }
  return { due, state };
}
