import { resumeWithoutView } from "./actions/resume-without-view";
import { catchUp, closeEngine } from "./host/engine";

export default async function resumeLastSession(): Promise<void> {
  // Whatever stops the indexer stops the resume too, which reports it.
  await catchUp().catch(() => {});
  await resumeWithoutView("last");
  await closeEngine();
}
