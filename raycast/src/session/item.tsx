import { describeFoundBy, sessionKey, speakerOf, truncate, type AgentInfo, type Query } from "@leftoff/shared";
import { Action, Icon, List } from "@raycast/api";
import { memo, type ReactElement, type ReactNode, useState } from "react";
import { EnginePanel, standIn } from "../actions/panel";
import { agentIcon } from "../host/icons";
import { SHORTCUTS } from "../host/shortcuts";
import { type Row, rowSnippet, sessionAccessories, widthOf } from "./accessories";
import { ReadFirst, SessionActions } from "./actions";
import { SessionPreview } from "./preview";

interface ItemProps {
  id: string;
  row: Row;
  agents: AgentInfo[];
  selected: boolean;
  showsDetail?: boolean;
  query?: Query;
  subtitle?: string;
  /** The project of every row in the list, if they have the same. */
  sharedProject?: string;
  /** The list's own actions, for the selected row. */
  children?: ReactNode;
}

/** In characters. Raycast gives a title all the width that it asks for, so a long one is cut to leave the snippet some. */
const WIDTH = { row: 100, shortestTitle: 48, shortestNearTitle: 28, snippet: 20, beforeMatch: 8 };

export const SessionItem = memo(function SessionItem(props: ItemProps): ReactElement {
  const { id, row, agents, selected, showsDetail = false, query, children } = props;
  const [retries, setRetries] = useState(0);
  const { hit, title, agentName } = row;
  const otherwise = row.foundBy ? describeFoundBy(row.foundBy) : props.subtitle;
  const room = WIDTH.row - (hit || otherwise ? WIDTH.snippet : 0);
  const shared = { project: props.sharedProject };
  const accessories = sessionAccessories(row, { shared, width: room - title.length, narrow: showsDetail });
  const shortestTitle = row.missing ? WIDTH.shortestNearTitle : WIDTH.shortestTitle;
  const shownTitle = truncate(title, Math.max(shortestTitle, room - widthOf(accessories)));
  const snippetWidth = WIDTH.row - shownTitle.length - widthOf(accessories);
  const lead = Math.max(WIDTH.beforeMatch, Math.floor(snippetWidth / 3));
  const snippet = hit && rowSnippet(hit, lead);
  const subtitle = showsDetail ? undefined : (snippet ?? otherwise);
  return (
    <List.Item
      id={id}
      icon={{ value: agentIcon(agents, row.agent), tooltip: agentName }}
      title={{ value: shownTitle, tooltip: title }}
      subtitle={{ value: subtitle, tooltip: hit ? `${speakerOf(hit, agentName)}: ${hit.snippet}` : subtitle }}
      accessories={accessories}
      detail={
        selected && showsDetail && <SessionPreview key={sessionKey(row)} row={row} query={query} retries={retries} />
      }
      actions={
        selected ? (
          <SessionActions session={row} hit={hit} query={query}>
            {children}
            {showsDetail && (
              <Action
                title="Refresh Details"
                icon={Icon.ArrowClockwise}
                shortcut={SHORTCUTS.refresh}
                onAction={() => setRetries(retries + 1)}
              />
            )}
          </SessionActions>
        ) : (
          <EnginePanel actions={standIn(row)} first={<ReadFirst session={row} hit={hit} query={hit && query} />} />
        )
      }
    />
  );
});
