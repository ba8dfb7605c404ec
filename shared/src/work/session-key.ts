import type { SessionRef } from "../api";

export function sessionKey({ agent, id }: SessionRef): string {
  return `${agent}:${id}`;
}
