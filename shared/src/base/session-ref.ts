import type { SessionRef } from "../api";

/** Requests are compared and cross process boundaries, so they carry a session's name and not its whole row. */
export function refOf({ agent, id }: SessionRef): SessionRef {
  return { agent, id };
}

export function sessionKey({ agent, id }: SessionRef): string {
  return `${agent}:${id}`;
}
