import { type AgentInfo, type Facets, oneLine, STATUS_TITLES, withCommas } from "@leftoff/shared";
import { Icon, type Image, List } from "@raycast/api";
import { memo, type ReactElement } from "react";
import { optionsOf } from "../components/menus";
import { agentIcon } from "../host/icons";
import type { Scope } from "./options";

interface ScopeProps {
  facets: Facets | undefined;
  agents: AgentInfo[];
  scope: Scope;
  onChange(scope: Scope): void;
}

function item(scope: Scope, name: string, count: number, icon: Image.ImageLike): ReactElement {
  const value = JSON.stringify(scope);
  return <List.Dropdown.Item key={value} value={value} title={`${oneLine(name)} (${withCommas(count)})`} icon={icon} />;
}

export const ScopeDropdown = memo(function ScopeDropdown({
  facets,
  agents,
  scope,
  onChange,
}: ScopeProps): ReactElement {
  const names = facets?.projects.map(({ name }) => name) ?? [];
  const isAmbiguous = (name: string): boolean => names.indexOf(name) !== names.lastIndexOf(name);
  return (
    <List.Dropdown
      tooltip="Agent, Status or Project"
      value={JSON.stringify(scope)}
      onChange={(value) => onChange(JSON.parse(value) as Scope)}
    >
      <List.Dropdown.Item value="{}" title="All Sessions" icon={Icon.List} />
      <List.Dropdown.Section title="Agent">
        {facets?.agents.map(({ id, name, count }) => item({ agent: id }, name, count, agentIcon(agents, id)))}
      </List.Dropdown.Section>
      <List.Dropdown.Section title="Status">
        {optionsOf(STATUS_TITLES).map(([status, title]) => {
          const count = facets?.statuses[status] ?? 0;
          return (count > 0 || scope.status === status) && item({ status }, title, count, Icon.Filter);
        })}
      </List.Dropdown.Section>
      <List.Dropdown.Section title="Project">
        {facets?.projects.map(({ name, path, count }) =>
          item({ projectPath: path }, isAmbiguous(name) ? path : name, count, Icon.Folder),
        )}
      </List.Dropdown.Section>
    </List.Dropdown>
  );
});
