import { oneLine, type Query, SEARCH_TIPS, SWITCH_TITLES } from "@leftoff/shared";
import { Action, ActionPanel, Icon, List, useNavigation } from "@raycast/api";
import type { ReactElement } from "react";
import { ProblemView } from "../components/problem";
import { engine } from "../host/engine";
import { useLoad } from "../host/use-load";
import { switchesOn } from "./options";

/** Its one action goes back to the search. */
function PickRow({ action, onPick, ...item }: List.Item.Props & { action: string; onPick(): void }): ReactElement {
  const { pop } = useNavigation();
  const pick = (): void => {
    onPick();
    pop();
  };
  return (
    <List.Item
      {...item}
      actions={
        <ActionPanel>
          <Action title={action} icon={Icon.MagnifyingGlass} onAction={pick} />
        </ActionPanel>
      }
    />
  );
}

export function TipsView({ onInsert }: { onInsert(text: string): void }): ReactElement {
  return (
    <List navigationTitle="Search Tips" searchBarPlaceholder="Filter the tips">
      {SEARCH_TIPS.map(({ insert, example, meaning }) => (
        <PickRow
          key={insert}
          icon={Icon.Filter}
          title={example}
          subtitle={meaning}
          keywords={meaning.split(" ")}
          action="Insert Filter"
          onPick={() => onInsert(insert)}
        />
      ))}
    </List>
  );
}

export function RecentView({ onPick }: { onPick(search: Query): void }): ReactElement {
  const { data, error, isLoading, revalidate } = useLoad(() => engine().recentSearches(), []);
  return (
    <List navigationTitle="Recent Searches" searchBarPlaceholder="Filter recent searches" isLoading={isLoading}>
      {error ? (
        <ProblemView title="Cannot Read Recent Searches" error={error} onRetry={revalidate} />
      ) : (
        <List.EmptyView
          icon={Icon.Clock}
          title="No Recent Searches"
          description="A search is remembered once you use one of its results."
        />
      )}
      {data?.map((search) => (
        <PickRow
          key={JSON.stringify(search)}
          icon={Icon.Clock}
          title={oneLine(search.query)}
          accessories={switchesOn(search).map((name) => ({ tag: SWITCH_TITLES[name] }))}
          action="Search Again"
          onPick={() => onPick(search)}
        />
      ))}
    </List>
  );
}
