import { launchCommand, LaunchType } from "@raycast/api";
import { type Obstacle, perform } from "./perform";
import { resumeRequest, type ResumeTarget } from "./requests";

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
