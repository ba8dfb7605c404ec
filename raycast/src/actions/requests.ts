import type { ActionRequest, SessionRef } from "@leftoff/shared";

export type ResumeTarget = SessionRef | "last";

/** Requests are compared and sent between processes, so they name a session without its whole row. */
export function refOf({ agent, id }: SessionRef): SessionRef {
  return { agent, id };
}

export function resumeRequest(target: ResumeTarget): ActionRequest {
  return target === "last" ? { type: "resume-last" } : { type: "resume", session: refOf(target) };
}
