import { LeftoffError, maskSecrets, type Message, sliceWhole } from "@leftoff/shared";
import * as z from "zod";
import { fit, nextPage } from "./budget";
import { entry, ENTRY_FORMAT, entryLength, identify, readTurns, shortEntry } from "./entries";
import { adviseOnPattern } from "./find-tools";
import { notes } from "./scope";
import { AUTHORS, findSession, HIDE, kindsWithout, limitOf, OFFSET, ROLE, SESSION, tool, truncateOf } from "./tool";

const CONTEXT = z.int().min(0).max(10).default(1).describe("Turns to show on each side.");

const grepSession = tool({
  name: "grep_session",
  description:
    "Finds a regular expression in one session and its subagents, ignoring case: each match with the turns around it, newest first. " +
    `${ENTRY_FORMAT} Next: read_turn with a turn_id.`,
  input: {
    session: SESSION,
    pattern: z.string().min(1).optional(),
    patterns: z.array(z.string().min(1)).optional().describe("Instead of pattern: a turn may match any of these."),
    context: CONTEXT,
    role: ROLE,
    hide: HIDE,
    truncate: truncateOf(200),
    limit: limitOf(10),
    offset: OFFSET,
  },
  async run(input, context) {
    const { limit, offset, context: around } = input;
    const pattern = [input.pattern ?? [], input.patterns ?? []].flat().join("|");
    if (!pattern) throw new LeftoffError("Give a pattern: a regular expression such as retry|backoff.");
    const session = await findSession(context, input.session);
    const kinds = kindsWithout(input.hide);
    const query = { query: pattern, regex: true };
    const filters = { kinds, from: AUTHORS[input.role] };
    const page = await context.engine
      .hits({ ...query, session, filters, limit, offset }, context)
      .catch(adviseOnPattern(pattern));
    const length = entryLength(input, 2 * around + 1);
    const matches = await Promise.all(
      page.hits.map(async ({ messageId }) => {
        const request = { session, kinds, around: messageId, before: around, limit: 2 * around + 1, highlight: query };
        const { messages } = await readTurns(context, request, length);
        const entries = messages.map((message) => shortEntry(message, length));
        const at = messages.findIndex((message) => message.id === messageId);
        return { before: entries.slice(0, at), match: entries[at], after: entries.slice(at + 1, at + 1 + around) };
      }),
    );
    return fit(input.max_tokens, matches.length, (count) => ({
      ...identify(session),
      total: page.total,
      matches: matches.slice(0, count),
      more: notes(
        nextPage(offset, count, page.total),
        page.partial && "The search stopped after 3 seconds: narrow it.",
      ),
    }));
  },
});

const readTurn = tool({
  name: "read_turn",
  description: `Reads one turn in full, with a line for each turn around it. ${ENTRY_FORMAT} Next: browse_session with this turn, to read on.`,
  input: {
    turn: z.string().describe("A turn_id from an entry."),
    session: SESSION.optional().describe("Its session; needed only if this server has not shown the turn yet."),
    context: CONTEXT,
    hide: HIDE,
    truncate: truncateOf(200).describe("Characters of each turn around it."),
    limit: z
      .int()
      .min(1)
      .optional()
      .describe("Characters of the turn itself. The default is as many as max_tokens allows."),
    offset: OFFSET.describe("Characters of the turn to skip."),
  },
  async run(input, context) {
    const { turn, offset, context: around } = input;
    const id = input.session ?? context.turns.get(turn)?.id;
    if (!id)
      throw new LeftoffError(
        `The session of turn ${turn} is not known. Pass session too, or take a turn_id from grep_session.`,
      );
    const session = await findSession(context, id);
    const request = { session, kinds: kindsWithout(input.hide), around: turn, before: around, limit: 2 * around + 1 };
    const { messages } = await readTurns(context, request);
    const at = messages.findIndex((message) => message.id === turn);
    const message = messages[at];
    if (!message) throw new LeftoffError(`Session ${session.id} has no turn ${turn}. Give the whole turn_id.`);

    const brief = (list: Message[]): string[] => list.map((each) => shortEntry(each, entryLength(input, 4 * around)));
    const [before, after] = [brief(messages.slice(0, at)), brief(messages.slice(at + 1, at + 1 + around))];
    const text = maskSecrets(message.text);
    const most = Math.max(0, Math.min(text.length - offset, input.limit ?? Infinity, input.max_tokens * 4));
    const build = (length: number): object => ({
      ...identify(session),
      before,
      turn: entry(message, sliceWhole(text, offset, offset + length)),
      after,
      more: nextPage(offset, length, text.length)?.replace("more:", "more characters:") ?? null,
    });
    return fit(input.max_tokens, most, build, 200);
  },
});

const browseSession = tool({
  name: "browse_session",
  description:
    "Reads a session in order: its start, its end, or around a turn. " +
    `Pass hide="thinking,inputs,outputs" for the conversation alone. ${ENTRY_FORMAT} Next: read_turn for a whole turn.`,
  input: {
    session: SESSION,
    position: z.enum(["head", "tail", "start", "end"]).default("head"),
    turn: z.string().optional().describe("A turn_id to read around, instead of position."),
    offset: z.int().min(0).optional().describe("Read from this place instead, counting from 0."),
    agent_id: z.string().optional().describe("Read this subagent's turns."),
    turns: limitOf(10),
    hide: HIDE,
    truncate: truncateOf(300),
  },
  async run(input, context) {
    const { turns, offset } = input;
    const session = await findSession(context, input.session);
    const turn = offset === undefined ? input.turn : undefined;
    const fromEnd = offset === undefined && !turn && ["tail", "end"].includes(input.position);
    const place = turn ? { around: turn, before: Math.floor(turns / 2) } : { offset: fromEnd ? -turns : offset };
    const length = entryLength(input);
    const request = { session, kinds: kindsWithout(input.hide), subagentId: input.agent_id, limit: turns, ...place };
    const page = await readTurns(context, request, length);
    const entries = page.messages.map((message) => shortEntry(message, length));
    // What does not fit is dropped from the side away from the place that was asked for.
    const anchor = fromEnd ? entries.length : page.messages.findIndex((message) => message.id === turn);
    return fit(input.max_tokens, entries.length, (count) => {
      const skipped = Math.max(0, Math.min(anchor - Math.floor(count / 2), entries.length - count));
      const start = page.offset + skipped;
      return {
        ...identify(session),
        agent_id: page.subagentId ?? null,
        total: page.total,
        offset: start,
        entries: entries.slice(skipped, skipped + count),
        more: notes(
          start > 0 && `${start} earlier: call again with offset=${Math.max(0, start - count)}.`,
          nextPage(start, count, page.total),
        ),
      };
    });
  },
});

export const READ_TOOLS = [grepSession, readTurn, browseSession];
