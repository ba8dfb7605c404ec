import { sessionKey, speakerOf, truncate, type AgentInfo, type Query } from "@leftoff/shared";
import { Action, Icon, List } from "@raycast/api";
import { memo, type ReactElement, type ReactNode, useState } from "react";
import { EnginePanel, resumeOnly } from "../actions/panel";
import { agentIcon } from "../host/icons";
import { SHORTCUTS } from "../host/shortcuts";
import { type Row, sessionAccessories } from "./accessories";
import { SessionActions } from "./actions";
import { SessionPreview } from "./preview";

interface ItemProps {
  id: string;
  row: Row;
  agents: AgentInfo[];
  selected: boolean;
  showsDetail?: boolean;
  query?: Query;
  subtitle?: string;
  /** The list's own actions, for the selected row. */
  children?: ReactNode;
}

/** Raycast gives the title all the width that it asks for, so it is cut to leave the snippet some. */
const TITLE_BESIDE_SNIPPET = 36;

export const SessionItem = memo(function SessionItem(props: ItemProps): ReactElement {
  const { id, row, agents, selected, showsDetail = false, query, children } = props;
  const [retries, setRetries] = useState(0);
  const { hit, title, agentName } = row;
  const subtitle = showsDetail ? undefined : (hit?.snippet ?? props.subtitle);
  return (
    <List.Item
      id={id}
      icon={{ value: agentIcon(agents, row.agent), tooltip: agentName }}
      title={{ value: subtitle ? truncate(title, TITLE_BESIDE_SNIPPET) : title, tooltip: title }}
      subtitle={{ value: subtitle, tooltip: hit ? `${speakerOf(hit, agentName)}: ${hit.snippet}` : subtitle }}
      accessories={sessionAccessories(row, showsDetail)}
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
          <EnginePanel actions={resumeOnly(row)} />
        )
      }
    />
  );
});
