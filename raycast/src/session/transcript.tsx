import {
  escapeMarkdown,
  oneLine,
  refOf,
  speakerOf,
  truncate,
  withCommas,
  type Query,
  type Session,
} from "@leftoff/shared";
import type { Subagent, TranscriptPage } from "@leftoff/shared";
import { Action, ActionPanel, Detail, Icon } from "@raycast/api";
import type { ReactElement } from "react";
import { ProblemActions, problemMarkdown } from "../components/problem";
import { engine } from "../host/engine";
import { SHORTCUTS } from "../host/shortcuts";
import { useLoad } from "../host/use-load";
import { type MessagePlace, SessionActions } from "./actions";
import { transcriptMarkdown } from "./markdown";
import { PAGE_SIZE, type Transcript, useTranscript } from "./use-transcript";

interface TranscriptProps {
  session: Session;
  hit?: MessagePlace;
  query?: Query;
}

const NEXT_PAGE_KEYS = process.platform === "win32" ? "Ctrl \\]" : "⌘ \\]";

function describePage({ offset, messages, total }: TranscriptPage): string {
  if (total === 0) return "No messages";
  return `Messages ${withCommas(offset + 1)}–${withCommas(offset + messages.length)} of ${withCommas(total)}`;
}

function pageMarkdown(page: TranscriptPage, { title, agentName }: Session): string {
  const left = page.total - page.offset - page.messages.length;
  return [
    `### ${escapeMarkdown(title)}\n\n*${describePage(page)}*`,
    transcriptMarkdown(page.messages, agentName),
    left > 0 && `*${withCommas(left)} more. Press ${NEXT_PAGE_KEYS} for the next page.*`,
  ]
    .filter(Boolean)
    .join("\n\n---\n\n");
}

export function TranscriptView({ session, hit, query }: TranscriptProps): ReactElement {
  const transcript = useTranscript(session, hit, query);
  const { data: page, error, anchor, isLoading } = transcript;
  const ref = refOf(session);
  useLoad(() => engine().mark({ session: ref, change: { read: true } }), [ref]);
  const activity = useLoad(() => engine().activity({ session: ref }), [ref], session.subagentCount > 0);

  if (error) {
    const actions = <ProblemActions error={error} onRetry={transcript.revalidate} />;
    return <Detail markdown={problemMarkdown("Cannot Read This Transcript", error)} actions={actions} />;
  }
  const anchored = page?.messages.find(({ id }) => id === anchor);
  return (
    <Detail
      key={page?.messages[0]?.id}
      navigationTitle={page ? describePage(page) : "Transcript"}
      isLoading={isLoading}
      markdown={page ? pageMarkdown(page, session) : ""}
      actions={
        page && (
          <SessionActions
            session={session}
            hit={anchored && { ...anchored, messageId: anchored.id }}
            query={query}
            within="transcript"
          >
            <PageActions transcript={transcript} page={page} />
            <ContentActions {...{ transcript, page, session }} subagents={activity.data?.subagents ?? []} />
          </SessionActions>
        )
      }
    />
  );
}

interface PageProps {
  transcript: Transcript;
  page: TranscriptPage;
}

function PageActions({ transcript, page: { offset, messages, total, subagentId } }: PageProps): ReactElement {
  const end = offset + messages.length;
  const turn = (id: string, title: string, icon: Icon, to: { offset: number; limit?: number }): ReactElement => (
    <Action
      title={title}
      icon={icon}
      shortcut={SHORTCUTS[id]}
      onAction={() => transcript.goTo({ ...to, subagentId })}
    />
  );
  const previous = { offset: Math.max(0, offset - PAGE_SIZE), limit: Math.min(offset, PAGE_SIZE) };
  return (
    <ActionPanel.Section title="Page">
      {end < total && turn("next", "Next Page", Icon.ArrowRight, { offset: end })}
      {offset > 0 && turn("previous", "Previous Page", Icon.ArrowLeft, previous)}
      {offset > 0 && turn("first", "First Page", Icon.ArrowUp, { offset: 0 })}
      {end < total && turn("last", "Last Page", Icon.ArrowDown, { offset: -PAGE_SIZE })}
    </ActionPanel.Section>
  );
}

function ContentActions({
  transcript,
  page,
  session,
  subagents,
}: PageProps & { session: Session; subagents: Subagent[] }): ReactElement {
  const { shown, toggle, goTo } = transcript;
  return (
    <ActionPanel.Section title="Transcript">
      <Action
        title={shown.thinking ? "Hide Thinking" : "Show Thinking"}
        icon={Icon.LightBulb}
        shortcut={SHORTCUTS.thinking}
        onAction={() => toggle("thinking")}
      />
      <Action
        title={shown.tools ? "Hide Tool Calls" : "Show Tool Calls"}
        icon={Icon.Terminal}
        shortcut={SHORTCUTS.tools}
        onAction={() => toggle("tools")}
      />
      {(shown.long || page.messages.some(({ fullLength }) => fullLength)) && (
        <Action
          title={shown.long ? "Shorten Long Messages" : "Expand Long Messages"}
          icon={Icon.Text}
          onAction={() => toggle("long")}
        />
      )}
      <ActionPanel.Submenu title="Go to Message…" icon={Icon.List}>
        {page.messages.map((message) => (
          <Action
            key={message.id}
            title={truncate(oneLine(`${speakerOf(message, session.agentName)}: ${message.text}`), 80)}
            onAction={() => goTo({ around: message.id })}
          />
        ))}
      </ActionPanel.Submenu>
      {page.subagentId && (
        <Action title="Show Main Conversation" icon={Icon.SpeechBubble} onAction={() => goTo({ offset: -PAGE_SIZE })} />
      )}
      {subagents.length > 0 && (
        <ActionPanel.Submenu title="Show Subagent…" icon={Icon.TwoPeople}>
          {subagents.map(({ id, type, description }) => (
            <Action
              key={id}
              title={truncate(oneLine(description ? `${type}: ${description}` : type), 80)}
              onAction={() => goTo({ offset: 0, subagentId: id })}
            />
          ))}
        </ActionPanel.Submenu>
      )}
    </ActionPanel.Section>
  );
}
