/** A fault that the user can act on. The message names the cause and the next step. */
export class LeftoffError extends Error {
  override name = "LeftoffError";
}

/** Errors from SQLite and from other realms fail `instanceof Error`, so fields are read by name. */
function field(error: unknown, name: string): unknown {
  return typeof error === "object" && error !== null ? Reflect.get(error, name) : undefined;
}

export function messageOf(error: unknown): string {
  return String(field(error, "message") ?? error);
}

export function codeOf(error: unknown): unknown {
  return field(error, "code");
}

/** Also true of one that another bundle threw. */
export function isLeftoffError(error: unknown): boolean {
  return field(error, "name") === "LeftoffError";
}

export function isAbort(error: unknown): boolean {
  return field(error, "name") === "AbortError";
}
