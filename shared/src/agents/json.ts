import fs from "node:fs";

/** A record of a transcript. Any field may have any type, so each is narrowed where it is used. */
export type Json = Readonly<Record<string, unknown>>;

const NOTHING: Json = Object.freeze({});

export function isObject(value: unknown): value is Json {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** An empty object for anything else, so that a path can be followed without checks. */
export function asObject(value: unknown): Json {
  return isObject(value) ? value : NOTHING;
}

export function asArray(value: unknown): readonly unknown[] {
  return Array.isArray(value) ? value : [];
}

export function asObjects(value: unknown): Json[] {
  return asArray(value).filter(isObject);
}

/** Undefined for the empty string too. */
export function asText(value: unknown): string | undefined {
  return typeof value === "string" && value !== "" ? value : undefined;
}

export function asNumber(value: unknown): number | undefined {
  return typeof value === "number" && Number.isFinite(value) ? value : undefined;
}

/** A whole number of things; 0 for anything else. */
export function asCount(value: unknown): number {
  return typeof value === "number" && Number.isSafeInteger(value) && value > 0 ? value : 0;
}

const YEAR_10000_MS = 253_402_300_800_000;

/** Epoch milliseconds, from themselves or from ISO 8601. */
export function asTime(value: unknown): number | undefined {
  const time = typeof value === "string" ? Date.parse(value) : value;
  return typeof time === "number" && time > 0 && time < YEAR_10000_MS ? Math.floor(time) : undefined;
}

/** Message content as most APIs write it: a string, or a list of strings and parts with a `text`. */
export function contentText(content: unknown): string {
  if (typeof content === "string") return content;
  return asArray(content)
    .flatMap((part) => asText(part) ?? asText(asObject(part).text) ?? [])
    .join("\n");
}

/** Undefined unless the text is one whole JSON object. */
export function parseObject(text: string): Json | undefined {
  try {
    const value: unknown = JSON.parse(text.trimStart());
    return isObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

/** A small file beside a transcript. One that is missing or damaged says nothing. */
export function readObject(file: string): Json {
  try {
    return asObject(parseObject(fs.readFileSync(file, "utf8")));
  } catch {
    return NOTHING;
  }
}
