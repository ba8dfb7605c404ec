import {
  kindsShown,
  refOf,
  type Query,
  type Session,
  type TranscriptPage,
  type TranscriptRequest,
} from "@leftoff/shared";
import { useState } from "react";
import { engine } from "../host/engine";
import { type Loaded, useLoad } from "../host/use-load";
import type { MessagePlace } from "./actions";

export const PAGE_SIZE = 20;
const USUAL_LENGTH = 3000;
const LONG_LENGTH = 50_000;

export interface Shown {
  thinking: boolean;
  tools: boolean;
  long: boolean;
}

type Position = Pick<TranscriptRequest, "offset" | "limit" | "around" | "subagentId">;

export interface Transcript extends Loaded<TranscriptPage> {
  shown: Shown;
  /** The message that the page was opened at. */
  anchor: string | undefined;
  goTo(position: Position): void;
  toggle(what: keyof Shown): void;
}

/** One page at a time: at the hit, else the last one, where the session left off. */
export function useTranscript(
  session: Session,
  hit: MessagePlace | undefined,
  highlight: Query | undefined,
): Transcript {
  // The hit's own kind is shown too, so that pages before and after it count the same messages.
  const [shown, setShown] = useState<Shown>({
    thinking: hit?.kind === "thinking",
    tools: Boolean(hit?.kind.startsWith("tool")),
    long: false,
  });
  const [position, goTo] = useState<Position>(hit ? { around: hit.messageId } : { offset: -PAGE_SIZE });
  const request: TranscriptRequest = {
    session: refOf(session),
    limit: PAGE_SIZE,
    before: 0,
    ...position,
    kinds: kindsShown(shown),
    rewound: hit?.rewound,
    maxLength: shown.long ? LONG_LENGTH : USUAL_LENGTH,
    highlight: highlight?.query.trim() ? highlight : undefined,
  };
  const loaded = useLoad(() => engine().transcript(request), [request]);

  const toggle = (what: keyof Shown): void => {
    const next = { ...shown, [what]: !shown[what] };
    const stays = loaded.data?.messages.find(({ kind }) => kindsShown(next).includes(kind));
    setShown(next);
    goTo(stays ? { around: stays.id } : { offset: -PAGE_SIZE, subagentId: loaded.data?.subagentId });
  };
  return { ...loaded, shown, anchor: position.around, goTo, toggle };
}
