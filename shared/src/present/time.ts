import { DAY_MS, HOUR_MS, startOfDay } from "../base/period";

const MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");
const WEEKDAYS = "Sunday Monday Tuesday Wednesday Thursday Friday Saturday".split(" ");

/** "Mar 4", with the year when it is not this one. */
export function shortDate(at: string | number, nowMs: number = Date.now()): string {
  const date = new Date(at);
  const year = date.getFullYear() === new Date(nowMs).getFullYear() ? "" : `, ${date.getFullYear()}`;
  return `${MONTHS[date.getMonth()]} ${date.getDate()}${year}`;
}

/** "Mar 4, 2026, 09:30", in local time. */
export function dateAndTime(at: string | number): string {
  return `${shortDate(at, 0)}, ${new Date(at).toTimeString().slice(0, 5)}`;
}

/** "just now", "5m ago", "3h ago", "2d ago", then the date. */
export function timeAgo(at: string | number, nowMs: number = Date.now()): string {
  const ageMs = nowMs - +new Date(at);
  if (ageMs < 60_000) return "just now";
  if (ageMs < HOUR_MS) return `${Math.floor(ageMs / 60_000)}m ago`;
  if (ageMs < DAY_MS) return `${Math.floor(ageMs / HOUR_MS)}h ago`;
  return ageMs < 7 * DAY_MS ? `${Math.floor(ageMs / DAY_MS)}d ago` : shortDate(at, nowMs);
}

/** "Today", "Yesterday", a weekday within the last week, then the date. */
export function dayTitle(at: string | number, nowMs: number = Date.now()): string {
  const date = new Date(at);
  if (+date >= startOfDay(nowMs)) return "Today";
  if (+date >= startOfDay(nowMs, -1)) return "Yesterday";
  return (+date >= startOfDay(nowMs, -6) && WEEKDAYS[date.getDay()]) || shortDate(at, nowMs);
}

/** "45s", "12m", "2h 5m", "3d 4h". */
export function duration(ms: number): string {
  const minutes = Math.floor(ms / 60_000);
  if (minutes < 1) return `${Math.max(0, Math.floor(ms / 1000))}s`;
  if (minutes < 60) return `${minutes}m`;
  const hours = Math.floor(minutes / 60);
  return hours < 24 ? `${hours}h ${minutes % 60}m` : `${Math.floor(hours / 24)}d ${hours % 24}h`;
}
