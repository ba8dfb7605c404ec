import { Picker } from "./picker";
import type { Row } from "./rows";

export interface Choice<Value> {
  title: string;
  icon: string;
  options: { value: Value; title: string; note?: string }[];
  value: Value;
  set(value: Value): unknown;
}

export function optionsOf<Value extends string>(titles: Record<Value, string>): Choice<Value>["options"] {
  return Object.entries<string>(titles).map(([value, title]) => ({ value: value as Value, title }));
}

/** Lists the options with the current one ticked, and goes back once one is picked. */
export function showChoice<Value>(parent: Picker, choice: Choice<Value>): void {
  const rows = choice.options.map(({ value, title, note }) => ({
    key: title,
    icon: value === choice.value ? "check" : "blank",
    label: title,
    description: [note],
    run() {
      choice.set(value);
      picker.back();
    },
  }));
  const picker: Picker = new Picker({
    title: choice.title,
    placeholder: "Choose one",
    parent,
    load: () => picker.setRows(rows, rows.find((row) => row.icon === "check")?.key),
  });
  picker.show();
}

export function choiceRow<Value>(picker: Picker, choice: Choice<Value>): Row {
  return {
    key: choice.title,
    icon: choice.icon,
    label: choice.title,
    description: [choice.options.find(({ value }) => value === choice.value)?.title],
    run: () => showChoice(picker, choice),
  };
}

export function switchRow(picker: Picker, label: string, on: boolean, set: (on: boolean) => unknown): Row {
  return {
    key: label,
    icon: on ? "pass-filled" : "circle-large-outline",
    label,
    description: [on ? "On" : "Off"],
    run() {
      set(!on);
      picker.reload();
    },
  };
}

export function inSection(section: string, rows: Row[]): Row[] {
  return rows.map((row) => ({ ...row, section }));
}
