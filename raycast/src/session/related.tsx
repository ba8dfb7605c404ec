import { oneLine, refOf, sessionKey, shortPath, type Session, type SessionDetails } from "@leftoff/shared";
import { Icon, List } from "@raycast/api";
import type { ReactElement } from "react";
import { ProblemView } from "../components/problem";
import { engine } from "../host/engine";
import { useAgents } from "../host/icons";
import { useRevision } from "../host/use-index";
import { useLoad } from "../host/use-load";
import { useSelection } from "../host/use-selection";
import { SessionItem } from "./item";

type Relation = SessionDetails["related"][number];

function sectionsOf({ parent, forks, related }: SessionDetails): [title: string, relations: Relation[]][] {
  const plain = (session: Session): Relation => ({ session, sharedFiles: [] });
  return [
    ["Forked From", parent ? [plain(parent)] : []],
    ["Forks", forks.map(plain)],
    ["Touched the Same Files", related],
  ];
}

export function RelatedView({ session }: { session: Session }): ReactElement {
  const ref = refOf(session);
  const { data, error, isLoading, revalidate } = useLoad(
    () => engine().details({ session: ref }),
    [ref, useRevision()],
  );
  const agents = useAgents();
  const sections = data && !error ? sectionsOf(data) : [];
  const keyOf = (title: string, relation: Relation): string => `${title}:${sessionKey(relation.session)}`;
  const selection = useSelection(
    "",
    sections.flatMap(([title, relations]) => relations.map((each) => keyOf(title, each))),
  );
  return (
    <List
      navigationTitle="Related Sessions"
      searchBarPlaceholder="Filter by title"
      isLoading={isLoading && !data}
      {...selection.listProps}
    >
      {error ? (
        <ProblemView title="Cannot Read This Session" error={error} onRetry={revalidate} />
      ) : (
        <List.EmptyView
          icon={Icon.Link}
          title="No Related Sessions"
          description="Forks, and sessions that touched the same files, appear here."
        />
      )}
      {sections.map(([title, relations]) => (
        <List.Section key={title} title={title}>
          {relations.map((relation) => {
            const key = keyOf(title, relation);
            const files = relation.sharedFiles.map((file) => oneLine(shortPath(file, session.cwd)));
            return (
              <SessionItem
                key={key}
                id={selection.idOf(key)}
                row={relation.session}
                agents={agents}
                selected={selection.isSelected(key)}
                subtitle={files.join(", ")}
              />
            );
          })}
        </List.Section>
      ))}
    </List>
  );
}
