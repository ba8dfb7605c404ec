import type { SessionRef } from "../api";

/** Requests are compared and cross process boundaries, so they carry a session's name and not its whole row. */
export function refOf({ agent, id }: SessionRef): SessionRef {
  return { agent, id };
}

/** The user's data is stored under it, so it can never change. An agent's id has no colon. */
export function sessionKey({ agent, id }: SessionRef): string {
  return `${agent}:${id}`;
}

export function refFromKey(key: string): SessionRef {
  const colon = key.indexOf(":");
  return { agent: key.slice(0, colon), id: key.slice(colon + 1) };
}
