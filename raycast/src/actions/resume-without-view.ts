import type { ActionRequest, SessionRef } from "@leftoff/shared";
import { launchCommand, LaunchType } from "@raycast/api";
import { type Obstacle, perform } from "./perform";

export type ResumeTarget = SessionRef | "last";

export function resumeRequest(target: ResumeTarget): ActionRequest {
  return target === "last" ? { type: "resume-last" } : { type: "resume", session: refOf(target) };
}

export function refOf({ agent, id }: SessionRef): SessionRef {
  return { agent, id };
}

/** A running session's window comes forward. Any other obstacle needs a view, so Search Sessions takes it up. */
export async function resumeWithoutView(target: ResumeTarget): Promise<void> {
  const context = target === "last" ? { resume: target } : { resume: target.id, agent: target.agent };
  const onObstacle = ({ choices }: Obstacle): Promise<unknown> => {
    const goTo = choices.find(({ id }) => id === "go-to-running");
    if (goTo) return perform(goTo.request, { onObstacle });
    return launchCommand({ name: "search-sessions", type: LaunchType.UserInitiated, context });
  };
  await perform(resumeRequest(target), { onObstacle });
}
