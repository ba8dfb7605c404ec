import {
  arrangeWork,
  staleBranchesShown,
  watchIndex,
  WORK_FILTER_TITLES,
  WorkController,
  workProgress,
  workSummary,
  type OpenWork,
  type WorkState,
} from "@leftoff/shared";
import { workspaceFolders, type App } from "../app";
import { scopeButtons } from "../search/chrome";
import { copy, logError } from "../ui/messages";
import { Picker } from "../ui/picker";
import { noteRow } from "../ui/rows";
import { staleBranchRow, workRow } from "./rows";
import { showWorkView, type WorkChoices } from "./view";

const STATE_KEY = "workChoices";

export function showOpenWork(app: App): void {
  const { engine, context } = app;
  let choices = context.workspaceState.get<WorkChoices>(STATE_KEY, {});
  let work: OpenWork | undefined;
  let reading = false;
  let controller: WorkController | undefined;
  const isHere = (): boolean => Boolean(choices.here) && workspaceFolders().length > 0;
  const view = (): WorkChoices => ({ ...choices, words: picker.value });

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
    const stale = staleBranchesShown(work.staleBranches, view());
    const groups = arrangeWork(work.items, view());
    const namesProject = new Set(groups.flatMap(({ items }) => items.map(({ project }) => project))).size > 1;
    const rows = [
      ...groups.flatMap(({ title, items }) =>
        items.map((item) => workRow(app, item, { picker, section: title, namesProject })),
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

  const refresh = (): void => controller?.refresh();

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
        run: () => copy(workSummary(work?.items ?? [], view()), "Copied the summary"),
      },
      { icon: "refresh", tooltip: "Refresh", run: refresh },
    ]);

  const load = (signal: AbortSignal): void => {
    let isFirst = !work;
    const onChange = (state: WorkState): void => {
      if (state.error) return picker.showError(state.error);
      // Until the user moves, the most urgent row so far is the active one.
      if (isFirst && picker.isAtTop) picker.expectRows();
      [work, reading] = [state.work, state.isLoading];
      isFirst &&= reading;
      draw();
    };
    const own = (controller = new WorkController({
      engine,
      folders: isHere() ? workspaceFolders() : undefined,
      catchUp: (signal) => engine.refresh({ mode: "if-free" }, { signal }),
      onChange,
      work,
    }));
    const stopWatching = watchIndex(engine, {
      onChange: (status) => own.follow(status),
      onError: logError,
      longLived: true,
    });
    signal.addEventListener("abort", () => {
      stopWatching();
      own.stop();
    });
    drawButtons();
    own.load({ catchUp: isFirst });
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
