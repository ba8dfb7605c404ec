import { LeftoffError } from "./errors";

export const HOUR_MS = 3_600_000;
export const DAY_MS = 24 * HOUR_MS;

const UNIT_MS: Record<string, number> = { m: 60_000, h: HOUR_MS, d: DAY_MS, w: 7 * DAY_MS };

/** Local midnight, `days` calendar days after the day of `ms`. */
export function startOfDay(ms: number, days = 0): number {
  const date = new Date(ms);
  return new Date(date.getFullYear(), date.getMonth(), date.getDate() + days).getTime();
}

/** Weeks start on Monday. */
export function startOfWeek(ms: number): number {
  return startOfDay(ms, -((new Date(ms).getDay() + 6) % 7));
}

/** YYYY-MM-DD, in local time. */
export function localDate(ms: number): string {
  const date = new Date(ms);
  return [date.getFullYear(), date.getMonth() + 1, date.getDate()]
    .map((part) => String(part).padStart(2, "0"))
    .join("-");
}

function periodOf(text: string, nowMs: number): [start: number, end: number] | undefined {
  const month = (year: number, index: number): [number, number] => [+new Date(year, index), +new Date(year, index + 1)];
  const day = (ms: number): [number, number] => [startOfDay(ms), startOfDay(ms, 1)];
  if (text === "today") return day(nowMs);
  if (text === "yesterday") return day(startOfDay(nowMs, -1));
  if (text === "week") return [startOfWeek(nowMs), startOfDay(startOfWeek(nowMs), 7)];
  if (text === "month") return month(new Date(nowMs).getFullYear(), new Date(nowMs).getMonth());

  const [, amount, unit = ""] = /^(\d{1,5})([mhdw])$/.exec(text) ?? [];
  const ago = nowMs - Number(amount) * (UNIT_MS[unit] ?? NaN);
  if (amount) return [ago, ago];

  if (/^\d{4}-\d\d-\d\dt/.test(text)) return [Date.parse(text.toUpperCase()), Date.parse(text.toUpperCase())];
  const [year = NaN, monthNumber = NaN, dayNumber] = /^\d{4}([-/]\d\d?){1,2}$/.test(text)
    ? text.split(/[-/]/).map(Number)
    : [];
  const date = new Date(year, monthNumber - 1, dayNumber ?? 1);
  if (date.getMonth() !== monthNumber - 1) return undefined;
  return dayNumber === undefined ? month(year, monthNumber - 1) : day(+date);
}

/** A period's first moment, or the first one after it: `until:today` includes all of today. */
export function parseMoment(text: string, edge: "start" | "end", nowMs: number = Date.now()): number {
  const moment = periodOf(text.trim().toLowerCase(), nowMs)?.[edge === "start" ? 0 : 1];
  if (moment !== undefined && !Number.isNaN(moment)) return moment;
  throw new LeftoffError(
    `"${text}" is not a time. Use 1h, 8h, 3d, 2w, today, yesterday, week, month, or a date such as 2026-03-31.`,
  );
}
