import {
  arrangeWork,
  staleBranchesShown,
  WORK_FILTER_TITLES,
  workProgress,
  workSummary,
  type OpenWork,
  type WorkGroup,
} from "@leftoff/shared";
import { workspaceFolders, type App } from "../app";
import { scopeButtons } from "../search/chrome";
import { copy } from "../ui/messages";
import { inSection } from "../ui/options";
import { Picker } from "../ui/picker";
import { noteRow } from "../ui/rows";
import { staleBranchRow, workRow } from "./rows";
import { showWorkView, type WorkChoices } from "./view";

const STATE_KEY = "workChoices";

/** `onRead` hears each complete reading. */
export function showOpenWork(app: App, onRead: (work: OpenWork) => void): void {
  const { engine, context } = app;
  let choices = context.workspaceState.get<WorkChoices>(STATE_KEY, {});
  let work: OpenWork | undefined;
  let reading = false;
  let fresh = false;
  const isHere = (): boolean => Boolean(choices.here) && workspaceFolders().length > 0;
  const groups = (): WorkGroup[] => arrangeWork(work?.items ?? [], { ...choices, words: picker.value });

  const change = (changed: WorkChoices): void => {
    choices = { ...choices, ...changed };
    void context.workspaceState.update(STATE_KEY, choices);
  };

  const draw = (): void => {
    const filters = (choices.only ?? []).map((name) => WORK_FILTER_TITLES[name]);
    picker.title = [
      isHere() ? "Open Work in This Workspace" : "Open Work",
      ...filters,
      ...(work ? [workProgress(work)] : []),
    ].join(" · ");
    if (!work) return;
    const stale = staleBranchesShown(work.staleBranches, { ...choices, words: picker.value });
    const rows = [
      ...groups().flatMap(({ title, items }) =>
        inSection(
          title,
          items.map((item) => workRow(app, picker, item)),
        ),
      ),
      ...stale.map((branch) => staleBranchRow(app, picker, branch)),
    ];
    if (!rows.length && !reading)
      rows.push(noteRow(picker.value || filters.length ? "No open work matches" : "No open work", "check"));
    picker.setRows([
      ...rows,
      ...work.notices.map((notice) => ({ ...noteRow(notice, "warning"), description: ["Try again"], run: refresh })),
    ]);
    picker.busy = reading;
  };

  const refresh = (): void => {
    fresh = true;
    picker.reload();
  };

  const drawButtons = (): void =>
    picker.setButtons([
      ...scopeButtons(isHere(), (here) => {
        change({ here });
        work = undefined;
        picker.reload();
      }),
      {
        icon: choices.only?.length ? "filter-filled" : "filter",
        tooltip: "Filter",
        run: () => showWorkView(picker, () => choices, change),
      },
      {
        icon: "copy",
        tooltip: "Copy Summary",
        run: () => copy(workSummary(groups().flatMap(({ items }) => items)), "Copied the summary"),
      },
      { icon: "refresh", tooltip: "Refresh", run: refresh },
    ]);

  const load = async (signal: AbortSignal): Promise<void> => {
    const request = { folders: isHere() ? workspaceFolders() : undefined, fresh };
    // Only the first reading streams: a later one would empty the list under the user's hand.
    const streams = !work;
    const show = (read: OpenWork): void => {
      if (signal.aborted) return;
      // Until the user moves, the most urgent row so far is the active one.
      if (streams && picker.isAtTop) picker.expectRows();
      work = read;
      draw();
    };
    [reading, fresh] = [true, false];
    drawButtons();
    draw();
    if (streams) await engine.refresh({ mode: "if-free" }, { signal });
    const read = await engine.openWork(request, { signal, onProgress: streams ? show : undefined });
    if (signal.aborted) return;
    reading = false;
    show(read);
    onRead(read);
  };

  const picker: Picker = new Picker({
    title: "Open Work",
    placeholder: "Filter by title, project, branch, changed file or pull request",
    load,
    onType() {
      picker.expectRows();
      draw();
    },
  });
  picker.show();
}
