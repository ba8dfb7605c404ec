import { Action, ActionPanel, Icon, type Keyboard } from "@raycast/api";
import type { ReactElement } from "react";

interface MenuProps<Value> {
  title: string;
  icon: Icon;
  shortcut?: Keyboard.Shortcut;
  options: [value: Value, title: string][];
  checked: Value[];
  onPick(value: Value): void;
}

/** A submenu that ticks the options that are in force. */
export function CheckMenu<Value>({ options, checked, onPick, ...submenu }: MenuProps<Value>): ReactElement {
  return (
    <ActionPanel.Submenu {...submenu}>
      {options.map(([value, title]) => (
        <Action
          key={title}
          title={title}
          icon={checked.includes(value) ? Icon.CheckCircle : Icon.Circle}
          onAction={() => onPick(value)}
        />
      ))}
    </ActionPanel.Submenu>
  );
}

export function optionsOf<Value extends string>(titles: Record<Value, string>): [Value, string][] {
  return Object.entries(titles) as [Value, string][];
}
