import { refOf, type ActionRequest, type SessionRef } from "@leftoff/shared";

export type ResumeTarget = SessionRef | "last";

export function resumeRequest(target: ResumeTarget): ActionRequest {
  return target === "last" ? { type: "resume-last" } : { type: "resume", session: refOf(target) };
}
