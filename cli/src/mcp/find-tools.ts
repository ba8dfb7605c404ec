import { describeFoundBy, SEARCH_TIPS, type SearchResult, type Session } from "@leftoff/shared";
import * as z from "zod";
import { fit, nextPage } from "./budget";
import { ENTRY_FORMAT, entryLength, hitEntries, identify, shortened, timestamp } from "./entries";
import { leftOut, notes, SCOPE, type Scope, scoped } from "./scope";
import {
  advise,
  AUTHORS,
  HIDE,
  kindsWithout,
  limitOf,
  OFFSET,
  ROLE,
  type Tool,
  tool,
  type ToolContext,
  truncateOf,
} from "./tool";

const MOST_PATTERNS = 20;
const HITS_PER_SESSION = 2;

function describeSession(session: Session): object {
  return {
    ...identify(session),
    agent: session.agent,
    project: session.project,
    branch: session.branch,
    started: timestamp(session.startedAt),
    last_active: timestamp(session.lastActiveAt),
    messages: session.messageCount,
    subagents: session.subagentCount,
  };
}

/** Newest first. */
export async function sessionsIn(context: ToolContext, scope: Scope): Promise<SearchResult> {
  const result = await context.engine.search({ ...(await scoped(context, scope)), query: "", limit: 0 }, context);
  result.sessions.sort((a, b) => Date.parse(b.lastActiveAt) - Date.parse(a.lastActiveAt));
  return result;
}

function listTool(name: string, description: string, leastSubagents: number): Tool {
  return tool({
    name,
    description,
    input: {
      ...SCOPE,
      min_messages: z.int().min(0).default(0),
      min_agents: z.int().min(0).default(leastSubagents).describe("The fewest subagents."),
      limit: limitOf(20),
      offset: OFFSET,
    },
    async run(input, context) {
      const result = await sessionsIn(context, input);
      const all = result.sessions.filter(
        (row) => row.messageCount >= input.min_messages && row.subagentCount >= input.min_agents,
      );
      const sessions = all.slice(input.offset, input.offset + input.limit).map(describeSession);
      return fit(input.max_tokens, sessions.length, (count) => ({
        total: all.length,
        sessions: sessions.slice(0, count),
        more: notes(
          nextPage(input.offset, count, all.length),
          // These counts know nothing of min_messages and min_agents, so they promise no match.
          result.elsewhereCount > 0 && 'Other projects are left out: pass project="all".',
          result.archivedCount > 0 && "Archived sessions are left out: pass include_hidden=true.",
        ),
      }));
    },
  });
}

const searchSessions = tool({
  name: "search_sessions",
  description:
    "Start here to recall earlier work. Ranks past sessions of every coding agent by a few words, a question or a pasted error, " +
    "with each one's best hit. A near match lacks the words in `missing`. " +
    `Filters in the query: ${SEARCH_TIPS.map((tip) => tip.example).join(" ")}. ${ENTRY_FORMAT} ` +
    "Next: get_handover for a summary, read_turn for the hit, or grep_session for more hits.",
  input: {
    query: z.string(),
    ...SCOPE,
    match: z.enum(["best", "all"]).default("best").describe("all lists only the sessions that have every word."),
    sort: z
      .enum(["relevance", "time", "oldest"])
      .default("relevance")
      .describe("oldest shows where something started."),
    hide: HIDE,
    truncate: truncateOf(200),
    limit: limitOf(10),
    offset: OFFSET,
  },
  async run(input, context) {
    const { query, match, sort, limit, offset } = input;
    const scope = await scoped(context, input);
    const filters = { ...scope.filters, kinds: input.hide ? kindsWithout(input.hide) : undefined };
    const result = await context.engine.search({ ...scope, filters, query, match, sort, limit, offset }, context);
    const highlight = { query: result.corrected ?? query };
    const sessions = await Promise.all(
      result.sessions.map(async (row) => ({
        ...describeSession(row),
        missing: row.missing,
        by_meaning: row.byMeaning,
        found_by: row.foundBy && describeFoundBy(row.foundBy),
        hit_count: row.hitCount,
        hits: await hitEntries(context, row, [row.hit], highlight, entryLength(input)),
      })),
    );
    const corrected = result.corrected && `Nothing matches as typed; these match "${result.corrected.trim()}".`;
    return fit(input.max_tokens, sessions.length, (count) => ({
      total: result.total,
      near_matches: result.nearCount || undefined,
      sessions: sessions.slice(0, count),
      more: notes(corrected, result.meaningFailure, nextPage(offset, count, result.total), ...leftOut([result])),
    }));
  },
});

export function adviseOnPattern(pattern: string): (cause: unknown) => never {
  return advise(
    `This was for the pattern ${shortened(pattern, 80)}. Patterns are JavaScript regular expressions: put \\ before ( [ { + * ? to match them.`,
  );
}

const searchProject = tool({
  name: "search_project",
  description:
    "Tries many regular expressions at once, ignoring case, over prompts, answers, thinking and tool calls. " +
    `Gives each pattern's sessions with sample hits; patterns without hits are left out. ${ENTRY_FORMAT} ` +
    "Next: grep_session with a session and the best pattern, or read_turn with a turn_id.",
  input: {
    patterns: z.array(z.string().min(1)).min(1).max(MOST_PATTERNS),
    ...SCOPE,
    role: ROLE,
    hide: HIDE,
    truncate: truncateOf(120),
    limit: limitOf(5).describe("The most sessions for each pattern."),
    offset: OFFSET,
  },
  async run(input, context) {
    const { limit, offset } = input;
    const scope = await scoped(context, input);
    const filters = { ...scope.filters, kinds: kindsWithout(input.hide), from: AUTHORS[input.role] };
    const length = entryLength(input, HITS_PER_SESSION);
    const found: { pattern: string; result: SearchResult; sessions: object[] }[] = [];
    for (const pattern of new Set(input.patterns)) {
      const query = { query: pattern, regex: true, filters };
      const result = await context.engine
        .search({ ...scope, ...query, limit, offset }, context)
        .catch(adviseOnPattern(pattern));
      const sessions = result.sessions.map(async (row) => {
        const { hits } = await context.engine.hits({ ...query, session: row, limit: HITS_PER_SESSION }, context);
        return { ...identify(row), hit_count: row.hitCount, hits: await hitEntries(context, row, hits, query, length) };
      });
      found.push({ pattern, result, sessions: await Promise.all(sessions) });
    }
    const matched = found.filter(({ result }) => result.total > 0);
    const most = Math.max(0, ...matched.map(({ result }) => result.total));
    const build = (count: number): object => ({
      patterns: matched.map(({ pattern, result, sessions }) => ({
        pattern,
        total: result.total,
        sessions: sessions.slice(0, count),
      })),
      more: notes(
        count === 0 && most > offset
          ? "Only totals fit: call again with fewer patterns, or raise max_tokens."
          : nextPage(offset, count, most),
        ...leftOut(found.map(({ result }) => result)),
      ),
    });
    return fit(input.max_tokens, limit, build, matched.length > 1 ? 0 : 1);
  },
});

export const FIND_TOOLS = [
  searchSessions,
  searchProject,
  listTool(
    "list_project_sessions",
    "Lists a project's past sessions, newest first, with dates and message and subagent counts. Next: browse_session, grep_session or get_handover.",
    0,
  ),
  listTool(
    "list_agent_sessions",
    "Lists the past sessions that started subagents, newest first. Next: list_session_agents.",
    1,
  ),
];
