import { duration, LeftoffError, maskSecrets, tokenCount, truncate } from "@leftoff/shared";
import type { Message, Session, Subagent } from "@leftoff/shared";
import * as z from "zod";
import { fit, largestFitting, nextPage } from "./budget";
import { ENTRY_FORMAT, entryLength, identify, readTurns, shortened, shortEntry, timestamp } from "./entries";
import { sessionsIn } from "./find-tools";
import { notes } from "./scope";
import { findSession, HIDE, kindsWithout, OFFSET, SESSION, tool, type ToolContext, truncateOf } from "./tool";

const MOST_STEPS = 200;
const STEP_LENGTH = 100;

function describeSubagent(subagent: Subagent, session: Session): object {
  const { startedAt, lastActiveAt, tokens } = subagent;
  return {
    agent_id: subagent.id,
    type: subagent.type,
    description: shortened(subagent.description ?? "", 100),
    status: subagent.finished ? "completed" : session.live === "running" ? "running" : "unfinished",
    started: timestamp(startedAt),
    duration: startedAt && lastActiveAt && duration(Date.parse(lastActiveAt) - Date.parse(startedAt)),
    tokens: tokens && tokenCount(tokens),
    tool_calls: subagent.toolCalls,
  };
}

const listSessionAgents = tool({
  name: "list_session_agents",
  description: "Lists one session's subagents with their status, tokens and duration. Next: get_agent_detail.",
  input: { session: SESSION, offset: OFFSET },
  async run({ offset, max_tokens, ...input }, context) {
    const session = await findSession(context, input.session);
    const { subagents } = await context.engine.activity({ session });
    const agents = subagents.slice(offset).map((subagent) => describeSubagent(subagent, session));
    return fit(max_tokens, agents.length, (count) => ({
      ...identify(session),
      total: subagents.length,
      agents: agents.slice(0, count),
      more: nextPage(offset, count, subagents.length),
    }));
  },
});

async function findSubagent(context: ToolContext, sessions: Session[], id: string): Promise<[Subagent, Session]> {
  for (const session of sessions) {
    const { subagents } = await context.engine.activity({ session });
    const exact = subagents.find((each) => each.id === id);
    const [subagent, other] = exact ? [exact] : subagents.filter((each) => each.id.startsWith(id));
    if (other) throw new LeftoffError(`Several subagents start with "${id}". Give the whole agent_id.`);
    if (subagent) return [subagent, session];
  }
  throw new LeftoffError(`There is no subagent "${id}". list_session_agents gives a session's agent ids.`);
}

const getAgentDetail = tool({
  name: "get_agent_detail",
  description:
    `Gives subagents' prompts, results and figures, and with trace their tool timelines. ${ENTRY_FORMAT} ` +
    "Next: read_turn with prompt_turn, result_turn or a turn_id.",
  input: {
    agent_ids: z.array(z.string().min(1)).min(1).max(5).describe("From list_session_agents."),
    session: SESSION.optional().describe("Their session. Faster when given."),
    trace: z.boolean().default(false).describe("Add the timeline of tool calls."),
    hide: HIDE.default("thinking,outputs"),
    truncate: truncateOf(1500).describe("Characters of each prompt and result."),
    offset: OFFSET.describe("Steps of the timeline to skip."),
  },
  async run(input, context) {
    const { offset, max_tokens } = input;
    const sessions = input.session
      ? [await findSession(context, input.session)]
      : (await sessionsIn(context, { project: "all", include_hidden: true })).sessions.filter(
          (each) => each.subagentCount > 0,
        );
    const kinds = kindsWithout(input.hide).filter((kind) => kind !== "text" && kind !== "command");
    const length = entryLength(input);
    const details = await Promise.all(
      input.agent_ids.map(async (id) => {
        const [subagent, session] = await findSubagent(context, sessions, id);
        const source = { session, subagentId: subagent.id };
        const text = async (offset: number): Promise<Message | undefined> =>
          (await readTurns(context, { ...source, kinds: ["text"], offset, limit: 1 }, length)).messages[0];
        const [first, last] = await Promise.all([text(0), text(-1)]);
        const steps =
          input.trace && kinds.length > 0
            ? await readTurns(context, { ...source, kinds, offset, limit: MOST_STEPS }, STEP_LENGTH)
            : undefined;
        return {
          figures: { session: session.id, ...describeSubagent(subagent, session) },
          prompt: first?.role === "user" ? first : undefined,
          result: last?.role === "agent" ? last : undefined,
          stepCount: steps?.total ?? 0,
          steps: steps?.messages.map((message) => shortEntry(message, STEP_LENGTH)) ?? [],
        };
      }),
    );
    const mostSteps = Math.max(...details.map(({ stepCount }) => stepCount));
    const build = (textLength: number, stepCount: number): object => ({
      agents: details.map(({ figures, prompt, result, steps }) => ({
        ...figures,
        prompt: prompt ? truncate(maskSecrets(prompt.text), textLength) : null,
        prompt_turn: prompt?.id ?? null,
        result: result ? truncate(maskSecrets(result.text), textLength) : null,
        result_turn: result?.id ?? null,
        trace: steps.slice(0, stepCount),
      })),
      more: notes(
        details.some(
          ({ prompt, result }) => Math.max(prompt?.text.length ?? 0, result?.text.length ?? 0) > textLength,
        ) && "read_turn gives a prompt or result whole.",
        nextPage(offset, stepCount, mostSteps),
      ),
    });
    const textLength = largestFitting(
      input.trace ? max_tokens / 2 : max_tokens,
      length,
      (count) => build(count, 0),
      40,
    );
    return fit(max_tokens, MOST_STEPS, (count) => build(textLength, count));
  },
});

export const SUBAGENT_TOOLS = [listSessionAgents, getAgentDetail];
