import { truncate } from "@leftoff/shared";
import * as vscode from "vscode";
import { inert } from "./inert";

export interface Button {
  icon: string;
  tooltip: string;
  /** Makes it a switch. */
  checked?: boolean;
  run(): unknown;
}

export type Part = string | { icon: string; text: string } | false | null | undefined;

/** Every text in a row is shown as written, so it may come straight from a transcript. */
export interface Row {
  /** Tells the same row from one update to the next. */
  key: string;
  icon: string;
  label: string;
  /** The start of the description, for which the label is shortened if need be. */
  beside?: (string | null | undefined)[];
  description?: Part[];
  /** Short facts that open the second line, where nothing can push them out of view. */
  lead?: Part[];
  detail?: string;
  /** A separator goes wherever this changes. */
  section?: string | null;
  buttons?: Button[];
  /** Stands in for rows that are on their way. Enter waits for those. */
  pending?: boolean;
  run?(): unknown;
}

export type Item = vscode.QuickPickItem & { key?: string };

/** In average letters, beside a row's buttons. A quick pick is 600 pixels wide in all but a narrow window. */
const LINE_WIDTH = 66;
const MIN_TITLE_WIDTH = 24;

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
    const section = row.section ?? "";
    // The editor puts a section's name at the end of its first row.
    const startsSection = section !== (rows[index - 1]?.section ?? "");
    const item: Item = {
      key: row.key,
      iconPath: new vscode.ThemeIcon(row.icon),
      label: inert(row.beside ? titleBeside(row.label, [...row.beside, startsSection ? section : null]) : row.label),
      description: describe([...(row.beside ?? []), ...(row.description ?? [])]),
      detail: [describe(row.lead), inert(row.detail ?? "")].filter(Boolean).join(" │ ") || undefined,
      buttons: row.buttons?.map(toButton),
      alwaysShow,
    };
    if (!startsSection) return item;
    return [{ kind: vscode.QuickPickItemKind.Separator, label: inert(section) }, item];
  });
}

/** Notes above it are passed over. */
export function firstChoice(rows: Row[]): Row | undefined {
  return rows.find((row) => row.run ?? row.pending) ?? rows[0];
}

/** The editor cuts a line at its end, so a long title would hide the texts beside it. */
function titleBeside(title: string, texts: (string | null | undefined)[]): string {
  const room = texts.reduce((left, text) => left - (text ? widthOf(text) + 2 : 0), LINE_WIDTH);
  return truncate(title, Math.floor((Math.max(MIN_TITLE_WIDTH, room) * title.length) / (widthOf(title) || 1)));
}

/** East Asian scripts and capitals take more room than the average letter. */
function widthOf(text: string): number {
  const count = (pattern: RegExp): number => text.match(pattern)?.length ?? 0;
  return text.length + count(/[\u2e80-\ud7af\uff00-\uff60]/g) + count(/\p{Lu}/gu) / 3;
}

export function noteRow(label: string, icon = "info"): Row {
  return { key: `note:${label}`, icon, label };
}
