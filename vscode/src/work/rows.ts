import {
  STALE_BRANCHES_TITLE,
  timeAgo,
  workItemState,
  type Band,
  type StaleBranch,
  type WorkItem,
} from "@leftoff/shared";
import type { App } from "../app";
import { SearchScreen } from "../search/screen";
import { DEFAULT_CHOICES } from "../search/choices";
import { menuRows, viewRows } from "../session/menu";
import { perform } from "../session/perform";
import { branchPart, sessionButtons } from "../session/row";
import { showList } from "../ui/list";
import type { Picker } from "../ui/picker";
import type { Row } from "../ui/rows";

const BAND_ICONS: Record<Band, string> = {
  "needs-you": "bell-dot",
  "to-finish": "edit",
  waiting: "clock",
  "ready-to-tidy": "git-merge",
  idle: "circle-outline",
};

function showWorkMenu(app: App, item: WorkItem, parent: Picker): void {
  const { session } = item;
  showList(
    { title: item.title, placeholder: [item.project, item.branch, item.reason].filter(Boolean).join(" · "), parent },
    async (picker) => {
      const actions = await app.engine.workActions({ item });
      if (!session) return menuRows(app, picker, actions, []);
      const once = { ...DEFAULT_CHOICES, here: false };
      const search = (): void => new SearchScreen(app, { query: session.id, parent: picker, once }).picker.show();
      const views = [
        ...viewRows(app, picker, { session }),
        { key: "search", icon: "search", label: "Search for This Session", run: search },
      ];
      return menuRows(app, picker, actions, views);
    },
  );
}

interface Place {
  picker: Picker;
  section: string;
  /** False when every row has the same. */
  namesProject: boolean;
}

export function workRow(app: App, item: WorkItem, { picker, section, namesProject }: Place): Row {
  const { key, fingerprint, session, branch, done, lastActiveAt } = item;
  return {
    key,
    icon: done ? "check" : BAND_ICONS[item.band],
    label: item.title,
    beside: [lastActiveAt && timeAgo(lastActiveAt)],
    description: [namesProject && item.project],
    lead: [branchPart(branch)],
    section,
    detail: workItemState(item).join(" · "),
    buttons: [
      ...(session ? sessionButtons(app, session, picker) : []),
      {
        icon: done ? "discard" : "check",
        tooltip: done ? "Mark Not Done" : "Mark Done",
        run: () => perform(app, { type: done ? "unmark-done" : "mark-done", key, fingerprint }, { picker }),
      },
    ],
    run: () => showWorkMenu(app, item, picker),
  };
}

export function staleBranchRow(
  app: App,
  picker: Picker,
  { project, projectPath, branch, reason, cleanUpCommand }: StaleBranch,
): Row {
  return {
    key: `${projectPath}:${branch}`,
    icon: "git-branch",
    label: branch,
    description: [project, reason === "gone" ? "remote branch gone" : reason, "copy the clean-up command"],
    section: STALE_BRANCHES_TITLE,
    run: () => perform(app, { type: "copy", text: cleanUpCommand, what: "clean-up command" }, { picker, after() {} }),
  };
}
