import {
  describeFoundBy,
  type GitLookups,
  gitSections,
  messageOf,
  refOf,
  type Hit,
  type HitContext,
  readHitContext,
  withoutFormulas,
} from "@leftoff/shared";
import { oneLine, type Query, type Session, sessionFacts, topFiles } from "@leftoff/shared";
import { Color, List } from "@raycast/api";
import type { ReactElement } from "react";
import { problemMarkdown } from "../components/problem";
import { engine } from "../host/engine";
import { userEnvironment } from "../host/environment";
import { type Loaded, useLingered, useLoad } from "../host/use-load";
import { pullRequestColor, type Row } from "./accessories";
import { hitMarkdown, outlineMarkdown, recapMarkdown } from "./markdown";
import { useGit } from "./use-git";

const { Metadata } = List.Item.Detail;

function useHitContext(
  session: Session,
  hit: Hit | undefined,
  query: Query | undefined,
  maxLength: number,
): Loaded<HitContext | undefined> {
  const request = { session: refOf(session), query, maxLength };
  return useLoad(async () => hit && readHitContext(engine(), { ...request, hit }), [request, hit], Boolean(hit));
}

export function HitPreview({ session, hit, query }: { session: Session; hit: Hit; query: Query }): ReactElement {
  const around = useHitContext(session, hit, query, 1200);
  return (
    <List.Item.Detail
      isLoading={around.isLoading}
      markdown={withoutFormulas(hitMarkdown(hit, around.data, session.agentName))}
    />
  );
}

const GIT_LABELS = ["branch", "pull-requests", "checkout"];

function gitLabels(git: GitLookups): ReactElement[] {
  return gitSections(git, 1)
    .filter(({ id }) => GIT_LABELS.includes(id))
    .flatMap(({ id, title, rows }) =>
      rows.map((row, index) => {
        const current = row.kind === "pull-request" && row.pull.current;
        const value = (row.kind === "pull-request" && row.detail) || row.title;
        const quiet = row.kind === "problem" || row.kind === "pending";
        const color = current ? pullRequestColor(current) : quiet && Color.SecondaryText;
        return (
          <Metadata.Label
            key={`${id}:${index}`}
            title={index ? "" : id === "branch" && quiet ? "Git" : title}
            text={color ? { value, color } : value}
          />
        );
      }),
    );
}

/** Mounted for the selected row only, so git and gh run for no other. */
export function SessionPreview({ row, query, retries }: { row: Row; query?: Query; retries: number }): ReactElement {
  const session = refOf(row);
  const inputs = [session, row.lastActiveAt, retries];
  const lingered = useLingered();
  const around = useHitContext(row, row.hit, query, 350);
  const details = useLoad(() => engine().details({ session }), inputs);
  const outline = useLoad(() => engine().outline({ session, offset: -8, maxLength: 80 }), inputs, lingered);
  const { git, error } = useGit(row, retries, lingered);

  const recap = details.error
    ? problemMarkdown("Cannot Read This Session", details.error)
    : details.data && recapMarkdown(details.data.recap);
  const files = details.data ? topFiles(details.data) : [];
  // The line from git starts with the branch's name.
  const facts = sessionFacts(row).filter(({ label }) => label !== "Branch" || git.branch?.kind !== "ready");
  const { userHome } = userEnvironment();
  const fromHome = (text: string): string =>
    text.startsWith(`${userHome}/`) ? `~${text.slice(userHome.length)}` : text;
  return (
    <List.Item.Detail
      isLoading={around.isLoading || details.isLoading}
      markdown={withoutFormulas(
        [
          row.hit && hitMarkdown(row.hit, around.data, row.agentName),
          recap,
          outline.data && outlineMarkdown(outline.data),
        ]
          .filter(Boolean)
          .join("\n\n---\n\n"),
      )}
      metadata={
        <Metadata>
          <Metadata.Label title="Title" text={row.title} />
          {row.foundBy && <Metadata.Label title="Found By" text={describeFoundBy(row.foundBy)} />}
          {error ? <Metadata.Label title="Git" text={messageOf(error)} /> : gitLabels(git)}
          <Metadata.Separator />
          {facts.map(({ label, value }) => (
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
