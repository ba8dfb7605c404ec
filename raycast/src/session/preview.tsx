import {
  describePullRequest,
  describeStatus,
  messageOf,
  refOf,
  type Hit,
  type Lookup,
  type Message,
} from "@leftoff/shared";
import { oneLine, type Query, type Session, sessionFacts, topFiles } from "@leftoff/shared";
import { Color, List } from "@raycast/api";
import type { ReactElement } from "react";
import { problemMarkdown } from "../components/problem";
import { engine } from "../host/engine";
import { userEnvironment } from "../host/environment";
import { type Loaded, useLingered, useLoad } from "../host/use-load";
import { pullRequestColor, type Row } from "./accessories";
import { hitMarkdown, recapMarkdown } from "./markdown";

const { Metadata } = List.Item.Detail;

function useAround(
  session: Session,
  hit: Hit | undefined,
  highlight: Query | undefined,
  maxLength: number,
): Loaded<Message[]> {
  const request = { session: refOf(session), around: hit?.messageId, before: 1, limit: 3, maxLength, highlight };
  const load = async (): Promise<Message[]> =>
    (await engine().transcript({ ...request, rewound: hit?.rewound })).messages;
  return useLoad(load, [request], Boolean(hit));
}

export function HitPreview({ session, hit, query }: { session: Session; hit: Hit; query: Query }): ReactElement {
  const around = useAround(session, hit, query, 1200);
  return <List.Item.Detail isLoading={around.isLoading} markdown={hitMarkdown(hit, around.data, session.agentName)} />;
}

function lookupLabel<Value>(
  title: string,
  { data, error }: Loaded<Lookup<Value>>,
  describe: (value: Value) => string | { value: string; color: Color },
): ReactElement {
  const quiet = data?.kind === "unavailable" ? data.message : error ? messageOf(error) : "…";
  const text = data?.kind === "ready" ? describe(data.value) : { value: quiet, color: Color.SecondaryText };
  return <Metadata.Label title={title} text={text} />;
}

/** Mounted for the selected row only, so git and gh run for no other. */
export function SessionPreview({ row, query, retries }: { row: Row; query?: Query; retries: number }): ReactElement {
  const session = refOf(row);
  const inputs = [session, row.lastActiveAt, retries];
  const lingered = useLingered();
  const lookup = { session, fresh: retries > 0 };
  const around = useAround(row, row.hit, query, 500);
  const details = useLoad(() => engine().details({ session }), inputs);
  const status = useLoad(() => engine().gitStatus(lookup), inputs, lingered);
  const pullRequest = useLoad(() => engine().pullRequest(lookup), inputs, lingered);

  const recap = details.error
    ? problemMarkdown("Cannot Read This Session", details.error)
    : details.data && recapMarkdown(details.data.recap);
  const files = details.data ? topFiles(details.data) : [];
  const { userHome } = userEnvironment();
  const fromHome = (text: string): string =>
    text.startsWith(`${userHome}/`) ? `~${text.slice(userHome.length)}` : text;
  return (
    <List.Item.Detail
      isLoading={around.isLoading || details.isLoading}
      markdown={row.hit ? hitMarkdown(row.hit, around.data, row.agentName) : recap}
      metadata={
        <Metadata>
          <Metadata.Label title="Title" text={row.title} />
          {lookupLabel("Git", status, describeStatus)}
          {lookupLabel("Pull request", pullRequest, (found) =>
            found ? { value: describePullRequest(found), color: pullRequestColor(found) } : "None",
          )}
          <Metadata.Separator />
          {sessionFacts(row).map(({ label, value }) => (
            <Metadata.Label key={label} title={label} text={oneLine(fromHome(value))} />
          ))}
          {files.length > 0 && <Metadata.Separator />}
          {files.map(({ label, value }) => (
            <Metadata.Label key={label} title={oneLine(fromHome(label))} text={value} />
          ))}
        </Metadata>
      }
    />
  );
}
