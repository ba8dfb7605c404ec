import { WORK_FILTER_TITLES, WORK_GROUPING_TITLES, WORK_SORT_TITLES, type WorkView } from "@leftoff/shared";
import { choiceRow, inSection, optionsOf, switchRow } from "../ui/options";
import { showList } from "../ui/list";
import type { Picker } from "../ui/picker";

export interface WorkChoices extends WorkView {
  here?: boolean;
}

export function showWorkView(parent: Picker, view: () => WorkChoices, change: (change: WorkChoices) => void): void {
  showList(
    { title: "Filter Open Work", placeholder: "Change a filter, then go back to the list", parent },
    (picker) => {
      const { only = [], showIdle = false, showDone = false, groupBy = "band", sort = "activity" } = view();
      const filters = optionsOf(WORK_FILTER_TITLES).map(({ value, title }) =>
        switchRow(picker, title, only.includes(value), (on) =>
          change({ only: on ? [...only, value] : only.filter((name) => name !== value) }),
        ),
      );
      return [
        ...inSection("Only With", filters),
        ...inSection("Include", [
          switchRow(picker, "Show Idle", showIdle, (on) => change({ showIdle: on })),
          switchRow(picker, "Show Done", showDone, (on) => change({ showDone: on })),
        ]),
        ...inSection("Arrange", [
          choiceRow(picker, {
            title: "Group By",
            icon: "list-tree",
            options: optionsOf(WORK_GROUPING_TITLES),
            value: groupBy,
            set: (groupBy) => change({ groupBy }),
          }),
          choiceRow(picker, {
            title: "Sort By",
            icon: "sort-precedence",
            options: optionsOf(WORK_SORT_TITLES),
            value: sort,
            set: (sort) => change({ sort }),
          }),
        ]),
        { key: "results", icon: "arrow-left", label: "Show Results", run: () => picker.back() },
      ];
    },
  );
}
