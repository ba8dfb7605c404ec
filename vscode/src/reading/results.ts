import {
  describeMissing,
  describeTotal,
  LeftoffError,
  oneLine,
  PARTIAL_NOTICE,
  plural,
  speakerOf,
  timeAgo,
  type Hit,
  type SearchRequest,
  type SessionRow,
} from "@leftoff/shared";
import * as vscode from "vscode";
import type { App } from "../app";
import { openTranscript } from "../reader/readers";
import { showSessionMenu, type Target } from "../session/menu";
import { perform } from "../session/perform";
import { Picker } from "../ui/picker";
import { Page } from "./page";

/** A common word can match a million messages, so they load this many at a time. */
const HITS_PER_LOAD = 2000;
const SNIPPET_LENGTH = 240;
const LINE_DIGITS = 7;

interface Group {
  session: SessionRow;
  hits: Hit[];
  complete: boolean;
}

function addGroup(app: App, page: Page, { session, hits }: Group, search: Target["search"]): void {
  const resume = { title: "Resume Session", run: () => perform(app, { type: "resume", session }) };
  const target = { session, hit: session.hit, hitCount: session.hitCount, search };
  const title = oneLine(session.title);
  const facts = [
    session.agentName,
    session.project,
    session.branch,
    timeAgo(session.shownAt),
    describeMissing(session),
  ].filter(Boolean);
  page.buttons(
    resume,
    { title: "Read Transcript", run: () => openTranscript(app, target) },
    { title: "More Actions", run: () => showSessionMenu(app, target) },
  );
  page.add(`■ ${title}  ${oneLine(facts.join(" · "))}`);
  page.link(2, 2 + title.length, resume);

  const { foundBy } = session;
  if (foundBy)
    page.add(foundBy.snippet, { prefix: `${" ".repeat(LINE_DIGITS)}  ${foundBy.label} │ `, ranges: foundBy.ranges });

  const speaker = (hit: Hit): string =>
    oneLine(speakerOf(hit, session.agentName)) + (hit.repeats ? ` ×${hit.repeats}` : "");
  const width = hits.reduce((widest, hit) => Math.max(widest, speaker(hit).length), 0);
  for (const hit of hits.toReversed()) {
    const number = String(hit.line ?? "").padStart(LINE_DIGITS);
    page.add(hit.snippet, { prefix: `${number}  ${speaker(hit).padEnd(width)} │ `, ranges: hit.ranges });
    page.link(number.length + 2, number.length + 2 + speaker(hit).length, {
      title: "Read the transcript here",
      run: () => openTranscript(app, { ...target, hit }),
    });
  }
  page.add();
}

export async function openResults(app: App, request: SearchRequest): Promise<void> {
  const { query, filters, match, exact, matchCase, wholeWord, regex } = request;
  if (!query.trim()) throw new LeftoffError("There are no matches to open yet. Type something to search for first.");
  Picker.closeAll();
  const busy = <Result>(work: () => Promise<Result>): Thenable<Result> =>
    vscode.window.withProgress({ location: vscode.ProgressLocation.Window, title: "Collecting matches" }, work);
  const result = await busy(() => app.engine.search({ ...request, limit: 0 }));
  const search = { query: result.corrected ?? query, filters, match, exact, matchCase, wholeWord, regex };
  const groups = result.sessions.map((session): Group => ({ session, hits: [], complete: false }));
  let partial = result.partial;

  const loadHits = async (): Promise<void> => {
    let room = HITS_PER_LOAD;
    for (const group of groups.filter(({ complete }) => !complete)) {
      const { session, hits } = group;
      const found = await app.engine.hits({
        ...search,
        session,
        offset: hits.length,
        limit: room,
        snippetLength: SNIPPET_LENGTH,
      });
      hits.push(...found.hits);
      group.complete = hits.length >= found.total || !found.hits.length;
      partial ??= found.partial;
      room -= found.hits.length;
      if (room <= 0) return;
    }
  };

  const loadMore = async (): Promise<void> => {
    await busy(loadHits);
    const shown = groups.filter(({ hits, complete }) => complete || hits.length);
    const matches = plural(
      shown.reduce((count, { hits }) => count + hits.length, 0),
      "match",
      "matches",
    );
    const hasMore = groups.some(({ complete }) => !complete);
    const page = new Page();
    page.add(
      `${hasMore ? `The first ${matches}` : matches} for “${oneLine(search.query)}” in ${describeTotal(result, groups.length)}`,
    );
    if (partial) page.add(PARTIAL_NOTICE);
    page.add();
    for (const group of shown) addGroup(app, page, group, search);
    page.buttons(hasMore && { title: "Load More Matches", run: loadMore });
    page.add();
    await app.documents.show({ language: "leftoff-results", id: "results", title: "Session Search Results", page });
  };
  await loadMore();
}
