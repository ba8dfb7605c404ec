import { Detail, List } from "@raycast/api";
import { type ReactElement, useState } from "react";
import { Choices } from "../actions/choices";
import { type Obstacle, perform } from "../actions/perform";
import { resumeRequest, type ResumeTarget } from "../actions/requests";
import { ProblemActions, problemMarkdown } from "../components/problem";
import { engine } from "../host/engine";
import { useLoad } from "../host/use-load";
import { TranscriptView } from "../session/transcript";
import { SearchView } from "./view";

/** For a command without a view that met an obstacle. It may have gone since, so the engine is asked again. */
export function LinkedResume({ target }: { target: ResumeTarget }): ReactElement {
  const [obstacle, onObstacle] = useState<Obstacle>();
  const { isLoading } = useLoad(() => perform(resumeRequest(target), { onObstacle }), [target]);
  return obstacle ? <Choices obstacle={obstacle} /> : isLoading ? <List isLoading /> : <SearchView />;
}

export function LinkedTranscript({ id }: { id: string }): ReactElement {
  const { data, error, revalidate } = useLoad(() => engine().session({ id }), [id]);
  if (data) return <TranscriptView session={data} />;
  if (!error) return <Detail isLoading />;
  return (
    <Detail
      markdown={problemMarkdown("Cannot Open This Session", error)}
      actions={<ProblemActions error={error} onRetry={revalidate} />}
    />
  );
}
