import * as vscode from "vscode";
import { DoubleClickGuard, SecondClickGuard } from "./double-click";
import { inert } from "./inert";
import { attempt, logError } from "./messages";
import { errorRows } from "./problems";
import { firstChoice, toButton, toItems, type Button, type Item, type Row } from "./rows";
import { focusInput, windowCaughtUp } from "./window";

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
  /** For results that are gone through one by one. A menu forgets its filter once a row has been chosen. */
  keepsFilter?: boolean;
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
  /** The row to make active at the next drawing, whatever the window says. */
  private keptKey: string | undefined;
  /** The user has acted on one of these rows, so even the first one is followed when it moves. */
  private rowWasUsed = false;
  private readonly secondClicks = new SecondClickGuard();
  private clicks = new DoubleClickGuard();
  private awaitingRows = true;
  /** The active one of the awaited rows, until the window has them. */
  private arriving: Row | undefined;
  private enterIsWaiting = false;
  private expectedHides = 0;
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

    quickPick.onDidChangeValue((value) => {
      this.enterIsWaiting = false;
      this.secondClicks.disarm();
      options.onType?.(value);
    });
    quickPick.onDidChangeActive(([item]) => this.secondClicks.moved(this.placeOf(item)));
    // A quick second Enter can reach a screen that the first has already covered.
    quickPick.onDidAccept(() => Picker.top?.accept());
    quickPick.onDidHide(() => (this.expectedHides > 0 ? this.expectedHides-- : this.close()));
    quickPick.onDidTriggerButton((button) => {
      if (button === vscode.QuickInputButtons.Back) return this.back();
      void attempt(() => this.buttons.get(button)?.run());
      if (Picker.top !== this) return;
      this.expectedHides++;
      focusInput(quickPick);
    });
    quickPick.onDidTriggerItemButton(({ item, button }) =>
      this.press(this.rowOf(item)?.buttons?.[item.buttons?.indexOf(button) ?? -1]),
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
    const [active] = this.quickPick.activeItems;
    return !active || active.key === firstChoice(this.rows)?.key;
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
    this.rowWasUsed = false;
    this.clicks = new DoubleClickGuard();
  }

  /** The active row stays active when these rows come in another order, even if it is the first. */
  followActiveRow(): void {
    this.rowWasUsed = true;
  }

  /** Until the user moves, the first row is the active one. After that it stays the same, unless `activeKey` is given. */
  setRows(rows: Row[], activeKey?: string): void {
    if (Picker.top !== this) return;
    const { quickPick, awaitingRows } = this;
    const items = toItems(rows, Boolean(this.options.onType));
    const staysAtTop = awaitingRows || (!this.keptKey && !this.rowWasUsed && this.isAtTop);
    const key = activeKey ?? (staysAtTop ? firstChoice(rows)?.key : (this.keptKey ?? quickPick.activeItems[0]?.key));
    // When the active row is gone, the one that took its place follows on.
    const place = this.rows.findIndex((row) => row.key === key);
    const active = rows.find((row) => row.key === key) ?? rows[Math.min(place, rows.length - 1)];
    const drawn = JSON.stringify(items);
    // Redrawing the same rows would swallow a click or an arrow key that is on its way.
    if (drawn !== this.drawn || awaitingRows) {
      quickPick.keepScrollPosition = !awaitingRows;
      quickPick.items = items;
      // A filter may be on its way that hides the first row. Left alone, the window takes the first that it shows.
      const namesActive = this.options.onType ?? (!quickPick.value && active !== rows[0]);
      if (active && namesActive) quickPick.activeItems = items.filter((item) => item.key === active.key);
    }
    if (rows.some((row, index) => row.key !== this.rows[index]?.key)) void this.clicks.redrawn();
    void this.secondClicks.drawn(active ? rows.indexOf(active) : 0);
    this.rows = rows;
    this.drawn = drawn;
    this.keptKey = undefined;
    this.awaitingRows = this.busy = false;
    if (awaitingRows) void this.noteArrival(active);
    if (this.enterIsWaiting && this.showsEveryRow) void this.choose(active);
  }

  showError(error: unknown): void {
    logError(error);
    this.enterIsWaiting = false;
    if (this.options.title) this.title = this.options.title;
    this.expectRows();
    this.setRows(errorRows(error));
  }

  show(): void {
    const previous = Picker.top;
    if (previous?.running) this.secondClicks.arm();
    previous?.cover();
    Picker.top = this;
    this.quickPick.show();
    for (const picker of previous?.stack() ?? []) if (!this.stack().includes(picker)) picker.dispose();
    // The editor makes the first row active whenever a quick pick appears.
    if (this.keptKey) this.setRows(this.rows);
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

  /** Until then, the window reports Enter by a place among the old rows. */
  private async noteArrival(row: Row | undefined): Promise<void> {
    this.arriving = row;
    await windowCaughtUp();
    if (this.arriving !== row) return;
    this.arriving = undefined;
    // Only the window knows which row its filter leaves first.
    if (this.enterIsWaiting && !this.showsEveryRow) void this.choose(this.rowOf(this.quickPick.activeItems[0]));
  }

  private rowOf(item: Item | undefined): Row | undefined {
    return this.rows.find((row) => row.key === item?.key);
  }

  private placeOf(item: Item | undefined): number {
    return this.rows.findIndex((row) => row.key === item?.key);
  }

  private accept(): void {
    const { activeItems, selectedItems } = this.quickPick;
    if (this.clicks.isUp || this.secondClicks.catches(this.placeOf(selectedItems[0]))) return;
    if (this.awaitingRows || (this.arriving && !this.showsEveryRow)) this.enterIsWaiting = true;
    else if (this.arriving) void this.choose(this.arriving);
    else if (activeItems.length) void this.choose(this.rowOf(selectedItems[0]));
  }

  private async choose(row: Row | undefined): Promise<void> {
    this.enterIsWaiting = Boolean(row?.pending);
    if (!row?.run) return;
    const filter = this.showsEveryRow || this.options.keepsFilter ? undefined : this.value;
    await this.run(row);
    if (this.closed || filter !== this.value) return;
    this.value = this.drawn = "";
    this.keptKey = row.key;
    this.setRows(this.rows);
  }

  private press(button: Button | undefined): void {
    if (this.clicks.isUp) return;
    this.clicks.pressed();
    void this.run(button);
  }

  /** One at a time, or an impatient Enter would start an agent twice. */
  private async run(runnable: Pick<Row, "run"> | undefined): Promise<void> {
    if (this.running) return;
    this.running = this.rowWasUsed = true;
    await attempt(() => runnable?.run?.());
    this.running = false;
  }

  private cover(): void {
    this.showing?.abort();
    this.keptKey = this.quickPick.activeItems[0]?.key;
    this.enterIsWaiting = false;
    this.clicks = new DoubleClickGuard();
    this.drawn = "";
  }

  private dispose(): void {
    this.closed = true;
    this.showing?.abort();
    this.quickPick.dispose();
  }
}
