import { messageOf } from "@leftoff/shared";
import { setTimeout as sleep } from "node:timers/promises";
import * as vscode from "vscode";
import { inert } from "./inert";
import { attempt, logError } from "./messages";
import { noteRow, toButton, toItems, type Button, type Item, type Row } from "./rows";

export interface PickerOptions {
  title: string;
  placeholder: string;
  /** Where Back leads. */
  parent?: Picker;
  value?: string;
  /** Fills the rows, each time the picker comes into view or is reloaded. The signal ends with that showing. */
  load(signal: AbortSignal): unknown;
  /** Takes over from the editor's own filtering. */
  onType?(value: string): void;
}

/** One screen in a stack of quick picks. A covered screen keeps its text and its active row for when Back is pressed. */
export class Picker {
  private static top: Picker | undefined;

  private readonly quickPick = vscode.window.createQuickPick<Item>();
  private readonly parent: Picker | undefined;
  private rows: Row[] = [];
  private buttons = new Map<vscode.QuickInputButton, Button>();
  private drawn = "";
  private showing: AbortController | undefined;
  private keyWhenCovered: string | undefined;
  private awaitingRows = true;
  /** The active one of the awaited rows, until the window has them. */
  private arriving: Row | undefined;
  private enterIsWaiting = false;
  private running = false;
  private closed = false;

  constructor(private readonly options: PickerOptions) {
    const { quickPick } = this;
    this.parent = options.parent?.closed ? undefined : options.parent;
    this.title = options.title;
    this.setButtons([]);
    quickPick.placeholder = inert(options.placeholder);
    quickPick.value = options.value ?? "";
    quickPick.matchOnDescription = !options.onType;
    quickPick.matchOnDetail = true;
    // Not in the stable typings. Without it, label matches jump ahead of our ranking and the separators vanish.
    Reflect.set(quickPick, "sortByLabel", false);

    quickPick.onDidChangeValue((value) => options.onType?.(value));
    // A quick second Enter can reach a screen that the first has already covered.
    quickPick.onDidAccept(() => Picker.top?.accept());
    quickPick.onDidHide(() => Picker.top === this && this.close());
    quickPick.onDidTriggerButton((button) =>
      button === vscode.QuickInputButtons.Back ? this.back() : attempt(() => this.buttons.get(button)?.run()),
    );
    quickPick.onDidTriggerItemButton(({ item, button }) =>
      this.run(this.rowOf(item)?.buttons?.[item.buttons?.indexOf(button) ?? -1]),
    );
  }

  static closeAll(): void {
    Picker.top?.close();
  }

  get value(): string {
    return this.quickPick.value;
  }

  set value(value: string) {
    this.quickPick.value = value;
  }

  get isAtTop(): boolean {
    return this.quickPick.activeItems[0]?.key === this.rows[0]?.key;
  }

  set title(title: string) {
    this.quickPick.title = inert(title);
  }

  set busy(busy: boolean) {
    this.quickPick.busy = busy;
  }

  setButtons(buttons: Button[]): void {
    this.buttons = new Map(buttons.map((button) => [toButton(button), button]));
    this.quickPick.buttons = [...(this.parent ? [vscode.QuickInputButtons.Back] : []), ...this.buttons.keys()];
  }

  /** The rows on screen answer an older question: Enter waits for the next ones, and the first of them is active. */
  expectRows(): void {
    this.awaitingRows = this.busy = true;
  }

  /** The active row stays the same one, unless `activeKey` names another. */
  setRows(rows: Row[], activeKey?: string): void {
    if (Picker.top !== this) return;
    const { quickPick, awaitingRows } = this;
    const items = toItems(rows, Boolean(this.options.onType));
    const key = activeKey ?? (awaitingRows ? rows[0]?.key : (this.keyWhenCovered ?? quickPick.activeItems[0]?.key));
    // When the active row is gone, the one that took its place follows on.
    const place = this.rows.findIndex((row) => row.key === key);
    const active = rows.find((row) => row.key === key) ?? rows[Math.min(place, rows.length - 1)];
    const drawn = JSON.stringify(items);
    // Redrawing the same rows would swallow a click or an arrow key that is on its way.
    if (drawn !== this.drawn || awaitingRows) {
      quickPick.keepScrollPosition = !awaitingRows;
      quickPick.items = items;
      if (active && this.showsEveryRow) quickPick.activeItems = items.filter((item) => item.key === active.key);
    }
    this.rows = rows;
    this.drawn = drawn;
    this.keyWhenCovered = undefined;
    this.awaitingRows = this.busy = false;
    if (awaitingRows) void this.noteArrival(active);
    if (this.enterIsWaiting && this.showsEveryRow) this.run(active);
    this.enterIsWaiting = false;
  }

  showError(error: unknown): void {
    logError(error);
    const [cause = "", ...advice] = messageOf(error).split(/(?<=\.)\s+/);
    this.setRows([{ ...noteRow(cause, "error"), detail: advice.join(" ") }]);
  }

  show(): void {
    const previous = Picker.top;
    previous?.cover();
    Picker.top = this;
    this.quickPick.show();
    for (const picker of previous?.stack() ?? []) if (!this.stack().includes(picker)) picker.dispose();
    // The editor makes the first row active whenever a quick pick appears.
    if (this.keyWhenCovered) this.setRows(this.rows);
    this.reload();
  }

  reload(): void {
    if (Picker.top !== this) return;
    this.showing?.abort();
    const { signal } = (this.showing = new AbortController());
    this.busy = this.awaitingRows;
    (async () => this.options.load(signal))().catch((error) => signal.aborted || this.showError(error));
  }

  back(): void {
    if (this.parent && Picker.top === this) this.parent.show();
    else this.close();
  }

  /** Closes this screen and those beneath it. */
  close(): void {
    if (Picker.top !== this) return;
    Picker.top = undefined;
    for (const picker of this.stack()) picker.dispose();
  }

  private stack(): Picker[] {
    return [this, ...(this.parent?.stack() ?? [])];
  }

  private get showsEveryRow(): boolean {
    return Boolean(this.options.onType) || !this.quickPick.value;
  }

  /** Until then, the window reports Enter by a place among the old rows. It gets rows on a timer, and answers in order. */
  private async noteArrival(row: Row | undefined): Promise<void> {
    this.arriving = row;
    await sleep(1);
    await vscode.commands.executeCommand("noop").then(undefined, logError);
    if (this.arriving === row) this.arriving = undefined;
  }

  private rowOf(item: Item | undefined): Row | undefined {
    return this.rows.find((row) => row.key === item?.key);
  }

  private accept(): void {
    const { activeItems, selectedItems } = this.quickPick;
    if (this.awaitingRows) this.enterIsWaiting = true;
    else if (this.arriving && this.showsEveryRow) this.run(this.arriving);
    else if (activeItems.length) this.run(this.rowOf(selectedItems[0]));
  }

  /** One at a time, or an impatient Enter would start an agent twice. */
  private run(runnable: Pick<Row, "run"> | undefined): void {
    if (this.running) return;
    this.running = true;
    void attempt(() => runnable?.run?.()).then(() => (this.running = false));
  }

  private cover(): void {
    this.showing?.abort();
    this.keyWhenCovered = this.quickPick.activeItems[0]?.key;
    this.drawn = "";
  }

  private dispose(): void {
    this.closed = true;
    this.showing?.abort();
    this.quickPick.dispose();
  }
}
