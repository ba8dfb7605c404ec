import * as vscode from "vscode";
import { inert } from "./inert";

export interface Button {
  icon: string;
  tooltip: string;
  /** Makes it a switch. */
  checked?: boolean;
  run(): unknown;
}

type Part = string | { icon: string; text: string } | false | null | undefined;

/** Every text in a row is shown as written, so it may come straight from a transcript. */
export interface Row {
  /** Tells the same row from one update to the next. */
  key: string;
  icon: string;
  label: string;
  description?: Part[];
  detail?: string;
  /** A separator goes wherever this changes. */
  section?: string | null;
  buttons?: Button[];
  run?(): unknown;
}

export type Item = vscode.QuickPickItem & { key?: string };

// Before 1.109, a switch inside the input box is a proposed API; there they are plain title buttons.
const HAS_SWITCHES = "QuickInputButtonLocation" in vscode && Number(vscode.version.split(".")[1]) >= 109;
const INSIDE_INPUT = 3;

export function toButton({ icon, tooltip, checked }: Button): vscode.QuickInputButton {
  const asSwitch = HAS_SWITCHES && checked !== undefined && { location: INSIDE_INPUT, toggle: { checked } };
  return { iconPath: new vscode.ThemeIcon(icon), tooltip, ...asSwitch };
}

function describe(parts: Part[] = []): string {
  return parts
    .flatMap((part) => (!part ? [] : typeof part === "string" ? inert(part) : `$(${part.icon}) ${inert(part.text)}`))
    .join(" · ");
}

export function toItems(rows: Row[], alwaysShow: boolean): Item[] {
  return rows.flatMap((row, index) => {
    const item: Item = {
      key: row.key,
      iconPath: new vscode.ThemeIcon(row.icon),
      label: inert(row.label),
      description: describe(row.description),
      detail: row.detail ? inert(row.detail) : undefined,
      buttons: row.buttons?.map(toButton),
      alwaysShow,
    };
    const section = row.section ?? "";
    if (section === (rows[index - 1]?.section ?? "")) return item;
    return [{ kind: vscode.QuickPickItemKind.Separator, label: inert(section) }, item];
  });
}

export function noteRow(label: string, icon = "info"): Row {
  return { key: `note:${label}`, icon, label };
}
