import type { FileEdit } from "../../api";
import { truncate } from "../../base/text";
import { digest } from "../digest";
import { pushRecent } from "../format";
import { type Json, asObject, asObjects, asText } from "../json";
import { linkingOf } from "../links";
import { type ToolUse, editUseOf, questionsText } from "../tool-use";
import { type Edit, inputText } from "../tools";
import { rememberCall } from "./results";
import { type Call, type State, type Step, say } from "./state";

const REMEMBERED_TASKS = 50;
const LABEL_LENGTH = 200;

/** Without a text, the call is shown as its whole input. */
type Use = Partial<ToolUse> & Pick<Call, "plan" | "task">;

const TOOLS = new Map<string, (input: Json, step: Step) => Use>([
  ["Bash", shellUse],
  ["PowerShell", shellUse],
  ["Read", (input) => ({ text: pathOf(input), files: filesRead(input) })],
  ["NotebookRead", (input) => ({ files: filesRead(input) })],
  ["Edit", (input) => editUse(input, "edit", [replacementOf(input)])],
  ["MultiEdit", (input) => editUse(input, "edit", asObjects(input.edits).map(replacementOf))],
  ["Write", (input) => editUse(input, "write", [{ after: asText(input.content) }])],
  ["NotebookEdit", (input) => editUse(input, "edit", [{ after: asText(input.new_source) }])],
  ["ExitPlanMode", planUse],
  ["AskUserQuestion", questionUse],
  ["Agent", subagentUse],
  ["Task", subagentUse],
  ["TodoWrite", todoListUse],
  ["TaskCreate", (input, step) => taskUse(createTask, input, step)],
  ["TaskUpdate", (input, step) => taskUse(updateTask, input, step)],
]);

export function readCall(block: Json, index: number, step: Step): void {
  const tool = asText(block.name) ?? "tool";
  const use = TOOLS.get(tool)?.(asObject(block.input), step) ?? {};
  const { form, edits, command, files = [], todos, plan, task } = use;
  const text = use.text?.trim() ? use.text : inputText(block.input).trim() || tool;
  const messageId = say(step, index, { role: "agent", kind: "tool-input", text, tool, form, edits });

  if (command) step.add({ type: "command", messageId, text: command });
  for (const file of files) step.add({ type: "file", messageId, ...file });
  if (todos && !step.common.subagentId) step.add({ type: "facts", facts: { todos } });

  const id = asText(block.id);
  if (id) rememberCall(step.state, { id, messageId, tool, links: linkingOf(command, tool), plan, task });
}

function shellUse(input: Json): Use {
  const command = asText(input.command);
  return { text: command, command };
}

function pathOf(input: Json): string | undefined {
  return asText(input.file_path) ?? asText(input.notebook_path);
}

function filesRead(input: Json): Use["files"] {
  const path = pathOf(input);
  return path ? [{ path, edited: false }] : [];
}

function replacementOf(edit: Json): Edit {
  return { before: asText(edit.old_string), after: asText(edit.new_string) };
}

function editUse(input: Json, change: FileEdit["change"], edits: Edit[]): Use {
  const path = pathOf(input);
  return path ? editUseOf(path, change, edits) : {};
}

function planUse(input: Json): Use {
  const text = asText(input.plan);
  return text ? { text, form: "plan", plan: digest(text.trim()) } : {};
}

function questionUse(input: Json): Use {
  const text = questionsText(input);
  return text ? { text, form: "question" } : {};
}

function subagentUse({ prompt, subagent_type, description }: Json): Use {
  const agentType = asText(subagent_type) ?? "general-purpose";
  return { task: { prompt: digest(asText(prompt) ?? ""), agentType, description: asText(description) } };
}

function todoListUse(input: Json): Use {
  const todos = asObjects(input.todos).map(({ content, status }) => ({
    text: asText(content) ?? "",
    done: status === "completed",
  }));
  return { text: todos.map(({ text, done }) => `[${done ? "x" : " "}] ${text}`).join("\n"), todos };
}

/** TodoWrite states the whole list. TaskCreate and TaskUpdate, which replace it in 2.1, change one item each. */
function taskUse(change: (input: Json, state: State) => void, input: Json, { state, common }: Step): Use {
  if (common.subagentId) return {};
  change(input, state);
  return { todos: state.tasks.map(({ text, done }) => ({ text, done })) };
}

function createTask({ subject }: Json, state: State): void {
  const text = truncate(asText(subject) ?? "", LABEL_LENGTH);
  pushRecent(state.tasks, { id: String(++state.taskCount), text, done: false }, REMEMBERED_TASKS);
}

function updateTask({ taskId, status, subject }: Json, state: State): void {
  const task = state.tasks.find(({ id }) => id === taskId);
  if (!task) return;
  task.text = truncate(asText(subject) ?? task.text, LABEL_LENGTH);
  if (status !== undefined) task.done = status === "completed";
  if (status === "deleted") state.tasks = state.tasks.filter((other) => other !== task);
}
