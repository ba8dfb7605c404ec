import {
  describePullRequest,
  describeStatus,
  plural,
  timeAgo,
  type ChangedFile,
  type Lookup,
  type Session,
  type SessionGitParts,
} from "@leftoff/shared";
import type { App } from "../app";
import { copy } from "../ui/messages";
import { inSection } from "../ui/options";
import { Picker } from "../ui/picker";
import { noteRow, type Row } from "../ui/rows";
import { openPath, perform } from "./perform";

const MAX_FILES = 100;

const CHANGE_ICONS: Record<ChangedFile["change"], string> = {
  modified: "diff-modified",
  added: "diff-added",
  untracked: "diff-added",
  deleted: "diff-removed",
  renamed: "diff-renamed",
  conflicted: "warning",
};

function statusRows(status: SessionGitParts["status"]): Row[] {
  const hidden = status.changedFiles.length - MAX_FILES;
  return [
    { key: "status", icon: "git-branch", label: describeStatus(status) },
    ...status.changedFiles.slice(0, MAX_FILES).map(({ path, absolutePath, change }) => ({
      key: absolutePath,
      icon: CHANGE_ICONS[change],
      label: path,
      description: [change],
      run: () => change === "deleted" || openPath(absolutePath),
    })),
    ...(hidden > 0 ? [noteRow(plural(hidden, "more file"), "ellipsis")] : []),
  ];
}

function commitRow(sha: string, subject?: string, at?: string): Row {
  const description = [subject && sha.slice(0, 7), at && timeAgo(at)];
  return {
    key: sha,
    icon: "git-commit",
    label: subject ?? sha.slice(0, 7),
    description,
    run: () => copy(sha, "Copied the commit's hash"),
  };
}

function unpushedRows({ total, commits }: SessionGitParts["unpushed"]): Row[] {
  const rows = commits.map(({ sha, subject, at }) => commitRow(sha, subject, at));
  if (total > commits.length) rows.push(noteRow(plural(total - commits.length, "more commit"), "ellipsis"));
  return total ? rows : [noteRow("No unpushed commits", "check")];
}

/** Each part fills in as it is read, and one that fails is a line that tries again. */
export function showGitState(app: App, session: Session, parent: Picker): void {
  const { engine } = app;
  const sections = new Map<string, Row[]>();
  const openUrl = (url: string) => (): Promise<void> => perform(app, { type: "open-url", url }, { picker });
  let fresh = false;
  const refresh = (): void => {
    fresh = true;
    picker.reload();
  };

  const load = async (signal: AbortSignal): Promise<void> => {
    const draw = (): void => {
      const rows = [...sections].flatMap(([title, rows]) =>
        inSection(
          title,
          rows.map((row) => ({ ...row, key: title + row.key })),
        ),
      );
      // A missing folder fails every part alike, and is said once.
      const isRepeat = (row: Row): boolean =>
        row.icon === "warning" && rows.find(({ label }) => label === row.label) !== row;
      if (!signal.aborted) picker.setRows(rows.filter((row) => !isRepeat(row)));
    };
    const fill = async <Value>(
      title: string,
      lookup: Promise<Lookup<Value>>,
      rowsOf: (value: Value) => Row[],
    ): Promise<void> => {
      sections.set(title, [noteRow("Reading…", "loading~spin")]);
      const found = await lookup;
      const retry = (message: string): Row[] => [
        { ...noteRow(message, "warning"), description: ["Try again"], run: refresh },
      ];
      sections.set(title, found.kind === "ready" ? rowsOf(found.value) : retry(found.message));
      draw();
    };
    const request = { session, fresh };
    const parts = [
      fill("Branch", engine.gitStatus(request), statusRows),
      fill("Pull Request", engine.pullRequest(request), (pull) => [
        pull
          ? {
              key: "pull",
              icon: "git-pull-request",
              label: pull.title,
              description: [describePullRequest(pull)],
              run: openUrl(pull.url),
            }
          : noteRow("No pull request", "git-pull-request"),
      ]),
      fill("Unpushed", engine.unpushedCommits(request), unpushedRows),
      fill("Worktrees", engine.worktrees(request), (worktrees) =>
        worktrees.map(({ path, branch, current, missing }) => ({
          key: path,
          icon: current ? "folder-active" : "folder",
          label: branch ?? "detached",
          description: [current && "this session's", missing && "missing", path],
          run: () => perform(app, { type: "open-path", path }, { picker }),
        })),
      ),
      engine.activity({ session }).then(({ pullRequests, commits }) => {
        sections.set("Mentioned in the Session", [
          ...pullRequests.map(({ number, url }) => ({
            key: url,
            icon: "git-pull-request",
            label: `#${number}`,
            description: [url],
            run: openUrl(url),
          })),
          ...commits.map((sha) => commitRow(sha)),
        ]);
        draw();
      }),
    ];
    draw();
    await Promise.all(parts);
  };

  const picker: Picker = new Picker({
    title: `Git State of ${session.title}`,
    placeholder: "Choose a file, commit or pull request",
    parent,
    load,
  });
  picker.setButtons([{ icon: "refresh", tooltip: "Refresh", run: refresh }]);
  picker.show();
}
