import {
  describePullRequest,
  describeStatus,
  messageOf,
  oneLine,
  refOf,
  type ChangedFile,
  type Lookup,
} from "@leftoff/shared";
import { plural, type Session } from "@leftoff/shared";
import { Action, ActionPanel, Color, Icon, List } from "@raycast/api";
import { type ReactElement, type ReactNode, useState } from "react";
import { NoticeRow } from "../components/problem";
import { engine } from "../host/engine";
import { SHORTCUTS } from "../host/shortcuts";
import { type Loaded, useLoad } from "../host/use-load";
import { openInEditor } from "../launch/editor";
import { SearchView } from "../search/view";
import { present, pullRequestColor, timeAccessory } from "./accessories";

const MOST_ROWS = 100;

const CHANGE_COLORS: Record<ChangedFile["change"], Color> = {
  modified: Color.Yellow,
  added: Color.Green,
  untracked: Color.Green,
  renamed: Color.Blue,
  deleted: Color.Red,
  conflicted: Color.Red,
};

function valueOf<Value>({ data }: Loaded<Lookup<Value>>): Value | undefined {
  return data?.kind === "ready" ? data.value : undefined;
}

function pathActions(file: string): ReactElement {
  return (
    <>
      <Action title="Open in Editor" icon={Icon.Code} onAction={() => openInEditor(file)} />
      <Action.ShowInFinder path={file} />
      <Action.CopyToClipboard title="Copy Path" content={file} />
    </>
  );
}

function searchAction(query: string): ReactElement {
  return (
    <Action.Push
      title="Search Sessions for This"
      icon={Icon.MagnifyingGlass}
      target={<SearchView initialText={query} />}
    />
  );
}

function commitActions(sha: string): ReactElement {
  return (
    <>
      {searchAction(`sha:${sha}`)}
      <Action.CopyToClipboard title="Copy Commit Hash" content={sha} />
    </>
  );
}

function linkActions(url: string): ReactNode {
  return (
    url.startsWith("https://") && (
      <>
        <Action.OpenInBrowser title="Open Pull Request" url={url} />
        <Action.CopyToClipboard title="Copy Pull Request Link" content={url} />
      </>
    )
  );
}

function counted(total: number, shown: number, noun: string): string {
  return total > shown ? `${shown} of ${plural(total, noun)}` : plural(total, noun);
}

/** Each part loads by itself, and one that cannot is a quiet row with a retry. */
export function GitView({ session }: { session: Session }): ReactElement {
  const [retries, setRetries] = useState(0);
  const request = { session: refOf(session), fresh: retries > 0 };
  const inputs = [request, retries];
  const lookups = {
    status: useLoad(() => engine().gitStatus(request), inputs),
    pullRequest: useLoad(() => engine().pullRequest(request), inputs),
    unpushed: useLoad(() => engine().unpushedCommits(request), inputs),
    worktrees: useLoad(() => engine().worktrees(request), inputs),
  };
  const activity = useLoad(() => engine().activity({ session: request.session }), inputs);
  const [status, pullRequest] = [valueOf(lookups.status), valueOf(lookups.pullRequest)];
  const [unpushed, worktrees] = [valueOf(lookups.unpushed), valueOf(lookups.worktrees)];
  const problems = Object.values(lookups).flatMap(({ data, error }) =>
    error ? [messageOf(error)] : data?.kind === "unavailable" ? [data.message] : [],
  );

  // The selection stays on the first row to arrive, so that must be the top one.
  if (!lookups.status.data && !lookups.status.error) return <List navigationTitle="Git State" isLoading />;

  const retry = (): void => setRetries(retries + 1);
  const row = (key: string, item: List.Item.Props, ...[first, second]: ReactNode[]): ReactElement => (
    <List.Item
      key={key}
      id={key}
      {...item}
      actions={
        <ActionPanel>
          {first}
          {second}
          <Action title="Refresh" icon={Icon.ArrowClockwise} shortcut={SHORTCUTS.refresh} onAction={retry} />
        </ActionPanel>
      }
    />
  );
  return (
    <List
      navigationTitle={`Git State of ${oneLine(session.project)}`}
      searchBarPlaceholder="Filter files, commits and worktrees"
      isLoading={Object.values(lookups).some(({ isLoading }) => isLoading)}
    >
      <List.Section title="Branch">
        {status && row("status", { icon: Icon.Code, title: describeStatus(status) }, pathActions(status.root))}
        {pullRequest &&
          row(
            "pull-request",
            {
              icon: Icon.Globe,
              title: oneLine(pullRequest.title),
              accessories: [{ tag: { value: describePullRequest(pullRequest), color: pullRequestColor(pullRequest) } }],
            },
            linkActions(pullRequest.url),
          )}
        {[...new Set(problems)].map((problem) => (
          <NoticeRow key={problem} icon={Icon.Info} title={problem} actionTitle="Try Again" onAction={retry} />
        ))}
      </List.Section>
      <List.Section title="Uncommitted" subtitle={status && counted(status.changedFiles.length, MOST_ROWS, "file")}>
        {status?.changedFiles.slice(0, MOST_ROWS).map(({ path, absolutePath, change }) =>
          row(
            `file:${path}`,
            {
              icon: Icon.BlankDocument,
              title: oneLine(path),
              accessories: [{ tag: { value: change, color: CHANGE_COLORS[change] } }],
            },
            change !== "deleted" && pathActions(absolutePath),
          ),
        )}
      </List.Section>
      <List.Section title="Unpushed" subtitle={unpushed && counted(unpushed.total, unpushed.commits.length, "commit")}>
        {unpushed?.commits.map(({ sha, subject, at }) =>
          row(
            `unpushed:${sha}`,
            {
              icon: Icon.ArrowUpCircle,
              title: oneLine(subject),
              subtitle: sha.slice(0, 7),
              accessories: present([timeAccessory(at, "Committed")]),
            },
            commitActions(sha),
          ),
        )}
      </List.Section>
      <List.Section title="Worktrees">
        {worktrees?.map(({ path, branch, current, main, missing }) =>
          row(
            `worktree:${path}`,
            {
              icon: Icon.Folder,
              title: oneLine(branch ?? "Detached head"),
              subtitle: oneLine(path),
              accessories: present([
                current && { tag: { value: "this session", color: Color.Green } },
                main && { tag: "main checkout" },
                missing && { tag: { value: "missing", color: Color.Red } },
              ]),
            },
            !missing && pathActions(path),
          ),
        )}
      </List.Section>
      <List.Section title="Mentioned in the Session">
        {activity.data?.pullRequests
          .slice(-MOST_ROWS)
          .map(({ number, url }) =>
            row(
              `link:${url}`,
              { icon: Icon.Globe, title: `Pull request #${number}`, subtitle: url },
              searchAction(`pr:${number}`),
              linkActions(url),
            ),
          )}
        {activity.data?.commits
          .slice(-MOST_ROWS)
          .map((sha) =>
            row(`commit:${sha}`, { icon: Icon.CircleEllipsis, title: `Commit ${sha.slice(0, 7)}` }, commitActions(sha)),
          )}
      </List.Section>
    </List>
  );
}
