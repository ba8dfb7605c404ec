// Writes seeded histories whose bytes are shared out as in real ones.
import fs from "node:fs";
import path from "node:path";
import { language, seeded } from "./language";

const SHARES = {
  claude: { chat: 0.018, thinking: 0.012, input: 0.04, output: 0.12, copy: 0.36, progress: 0.24 },
  codex: { chat: 0.018, thinking: 0, input: 0.05, output: 0.61, copy: 0.03, progress: 0 },
};
const noise = seeded(2);
const BASE64 = Buffer.from(Array.from({ length: 300_000 }, () => noise.below(256))).toString("base64");

function claudeRecords({ id, cwd, branch, random, now }) {
  let parentUuid = null;
  let tokens = 12_000;
  const chain = (type, fields) => {
    const record = {
      parentUuid,
      isSidechain: false,
      cwd,
      sessionId: id,
      version: "2.1.358",
      gitBranch: branch,
      entrypoint: "cli",
      type,
      ...fields,
    };
    return { ...record, uuid: (parentUuid = random.uuid()), timestamp: now() };
  };
  const reply = (block) => {
    const usage = {
      input_tokens: 4,
      cache_creation_input_tokens: 900,
      cache_read_input_tokens: (tokens = (tokens + 900) % 190_000),
      output_tokens: 150,
    };
    return chain("assistant", {
      message: { id: `msg_${random.hex(24)}`, role: "assistant", model: "claude-sonnet-4-5", content: [block], usage },
    });
  };
  return {
    header: (title) => [{ type: "ai-title", aiTitle: title, sessionId: id }],
    prompt: (text) => [chain("user", { message: { role: "user", content: text } })],
    answer: (text) => [reply({ type: "text", text })],
    thinking: (thinking) => [reply({ type: "thinking", thinking, signature: BASE64.slice(0, 600) })],
    tool(name, input, output, copy) {
      const callId = `toolu_${random.hex(24)}`;
      const result = {
        message: { role: "user", content: [{ type: "tool_result", tool_use_id: callId, content: output }] },
      };
      return [
        reply({ type: "tool_use", id: callId, name, input }),
        chain("user", { ...result, toolUseResult: { [name === "Bash" ? "stdout" : "originalFile"]: copy } }),
      ];
    },
    progress: (output) => [
      {
        parentUuid,
        cwd,
        sessionId: id,
        type: "progress",
        data: { type: "bash_progress", fullOutput: output },
        uuid: random.uuid(),
        timestamp: now(),
      },
    ],
    other: (data) => [{ type: "file-history-snapshot", messageId: random.uuid(), snapshot: { data } }],
  };
}

function codexRecords({ id, cwd, branch, random, now }) {
  const line = (type, payload) => ({ timestamp: now(), type, payload });
  const said = (role, text) =>
    line("response_item", {
      type: "message",
      role,
      content: [{ type: role === "user" ? "input_text" : "output_text", text }],
    });
  let total = 0;
  const count = () => {
    const usage = (tokens) => ({
      input_tokens: tokens,
      cached_input_tokens: tokens >> 1,
      output_tokens: tokens >> 7,
      total_tokens: tokens + (tokens >> 7),
    });
    const info = {
      total_token_usage: usage((total = (total + 20_480) % 2 ** 30)),
      last_token_usage: usage(20_480),
      model_context_window: 258_400,
    };
    return line("event_msg", { type: "token_count", info });
  };
  return {
    header: () => [
      line("session_meta", {
        id,
        timestamp: now(),
        cwd,
        cli_version: "0.130.0",
        originator: "codex-tui",
        source: "cli",
        git: { branch },
        base_instructions: { text: BASE64.slice(0, 14_000) },
      }),
    ],
    prompt: (message) => [
      line("turn_context", { cwd, model: "gpt-5.5" }),
      said("user", message),
      line("event_msg", { type: "user_message", message }),
    ],
    answer: (message) => [line("event_msg", { type: "agent_message", message }), said("assistant", message), count()],
    tool(name, input, output, copy) {
      const call_id = `call_${random.hex(24)}`;
      const patch = `*** Begin Patch\n*** Update File: ${input.file_path}\n@@\n+${input.new_string?.replaceAll("\n", "\n+")}\n*** End Patch`;
      const call =
        name === "Edit"
          ? { type: "custom_tool_call", name: "apply_patch", input: patch }
          : {
              type: "function_call",
              name: "exec_command",
              arguments: JSON.stringify({ cmd: input.command ?? `cat ${input.file_path}` }),
            };
      const copies = copy ? [line("event_msg", { type: "exec_command_end", call_id, aggregated_output: copy })] : [];
      return [
        line("response_item", { ...call, call_id }),
        ...copies,
        line("response_item", { type: `${call.type}_output`, call_id, output }),
        count(),
      ];
    },
    other: (data) => [line("response_item", { type: "reasoning", summary: [], encrypted_content: data })],
  };
}

/** Writes one session, and returns its id, its file and some of its prompts and answers. */
export function writeSession(home, { agent, bytes, seed, endMs, speech, project, longLineBytes = 0 }) {
  const random = seeded(seed);
  const id = random.uuid();
  const cwd = `/home/dev/code/${project}`;
  const stepMs = Math.min(8000, 3e11 / bytes / 10);
  let clock = endMs - (bytes / 1500) * stepMs;
  const started = new Date(clock).toISOString();
  const now = () => new Date(Math.min(endMs, (clock += stepMs))).toISOString();
  const file =
    agent === "claude"
      ? path.join(home, ".claude/projects", cwd.replace(/\W/g, "-"), `${id}.jsonl`)
      : path.join(
          home,
          ".codex/sessions",
          ...started.slice(0, 10).split("-"),
          `rollout-${started.slice(0, 19).replaceAll(":", "-")}-${id}.jsonl`,
        );
  fs.mkdirSync(path.dirname(file), { recursive: true });
  const records = (agent === "claude" ? claudeRecords : codexRecords)({
    id,
    cwd,
    branch: random.next() < 0.4 ? "main" : `feat/${speech.name()}`,
    random,
    now,
  });

  const descriptor = fs.openSync(file, "w");
  const spent = { chat: 0, thinking: 0, input: 0, output: 0, copy: 0, progress: 0 };
  const said = [];
  let written = 0;
  const write = (lines) =>
    (written += fs.writeSync(descriptor, lines.map((record) => `${JSON.stringify(record)}\n`).join("")));
  const spend = (share, text) => ((spent[share] += text.length), text);
  const owed = (share) => SHARES[agent][share] * written - spent[share];
  const say = (kind, length) => {
    const text = spend("chat", speech.prose(random.around(length)));
    if (said.length < 40) said.push(text);
    write(records[kind](text));
  };

  write(records.header(speech.words(5)));
  say("prompt", 200);
  for (let turn = 0, longLines = 0; written < bytes;) {
    if (owed("chat") > 0) say(++turn % 4 ? "answer" : "prompt", turn % 4 ? 450 : 200);
    else if (owed("thinking") > 0) write(records.thinking(spend("thinking", speech.prose(random.around(500)))));
    else if (longLineBytes && written > longLines * 20 * longLineBytes) {
      longLines++;
      write(records.tool("Bash", { command: "cat server.log" }, speech.log(longLineBytes), ""));
    } else if (owed("output") > 0 || owed("input") > 0) {
      const file_path = `${cwd}/${speech.file()}`;
      const size = Math.min(60_000, random.around(agent === "claude" ? 2500 : 5000, 1.2));
      const [name, input, output] =
        owed("input") > 0
          ? [
              "Edit",
              { file_path, old_string: speech.code(200), new_string: speech.code(random.around(900)) },
              `The file ${file_path} has been updated.`,
            ]
          : random.next() < 0.5
            ? ["Read", { file_path }, speech.listing(size)]
            : ["Bash", { command: `npm test -- ${speech.file()}` }, speech.log(size)];
      spend("input", JSON.stringify(input));
      const copy = owed("copy") > 0 ? output.repeat(Math.ceil(Math.min(owed("copy"), 200_000) / output.length)) : "";
      write(records.tool(name, input, spend("output", output), spend("copy", copy)));
      if (owed("progress") > 0)
        for (let left = owed("progress"); left > 0; left -= output.length + 300)
          write(records.progress(output), (spent.progress += output.length + 300));
    } else write(records.other(BASE64.slice(0, random.around(2000))));
  }
  say("answer", 450);
  fs.closeSync(descriptor);
  fs.utimesSync(file, new Date(endMs), new Date(endMs));
  return { id, file, said, spent, written };
}

/** Newest first. The manifest lets a later run use the same history again. */
export function writeHistory(home, { bytes, sessionCount, seed = 7 }) {
  const manifest = path.join(home, "manifest.json");
  if (fs.existsSync(manifest)) return JSON.parse(fs.readFileSync(manifest, "utf8"));
  const random = seeded(seed);
  const projects = Array.from({ length: 40 }, (_, at) => language(seeded(seed + at))).map((speech) => ({
    speech,
    project: speech.name().toLowerCase(),
  }));
  const weights = Array.from({ length: sessionCount }, () => Math.min(40_000, random.around(1000, 1.2)));
  const scale = bytes / weights.reduce((sum, weight) => sum + weight);
  const sessions = weights.map((weight, at) => {
    const endMs = Date.now() - 3_600_000 - (at / sessionCount) * 365 * 86_400_000;
    const options = {
      agent: at % 3 === 2 ? "codex" : "claude",
      bytes: weight * scale,
      seed: random.below(2 ** 31),
      endMs,
    };
    const session = writeSession(home, { ...options, ...projects[Math.floor(projects.length * random.next() ** 2)] });
    return { ...session, agent: options.agent, said: at % Math.ceil(sessionCount / 250) === 0 ? session.said : [] };
  });
  fs.writeFileSync(manifest, JSON.stringify(sessions));
  return sessions;
}
