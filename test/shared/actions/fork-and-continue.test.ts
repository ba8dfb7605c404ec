import fs from "node:fs";
import path from "node:path";
import { daysAgo } from "../../support/transcript";
import { idsOf, setting, snapshot, talk } from "./setting";

const filesNamedIn = (launch) => launch.args.at(-1).match(/\/\S+\.md/g);
const read = (file) => fs.readFileSync(file, "utf8");

async function withThreeExchanges(agent) {
  const here = setting();
  const session = here[agent]().prompt("First the walrus").answer("Walrus done.");
  session
    .prompt("Then the heron")
    .bash("npm test", "pelican passed")
    .answer("Heron done.")
    .prompt("Last the otter")
    .answer("Otter done.");
  const engine = await here.engine();
  const forkAt = async (query) => {
    const { sessions } = await engine.search({ query, all: true });
    return engine.perform({ type: "fork", session: session.ref, messageId: sessions[0].hit.messageId });
  };
  return { ...here, session, engine, forkAt };
}

test("a fork from a hit in tool output ends with that exchange, and leaves the original untouched", async () => {
  const { session, engine, forkAt } = await withThreeExchanges("claude");
  const original = read(session.file);
  const { launch } = await forkAt("pelican");
  await engine.refresh({ mode: "wait" });
  const { messages } = await engine.transcript({ session: { agent: "claude", id: launch.args.at(-1) } });
  expect(messages.map(({ text }) => text)).toEqual([
    "First the walrus",
    "Walrus done.",
    "Then the heron",
    "Heron done.",
  ]);
  expect(read(session.file)).toBe(original);
});

test("with no native way, a new session reads the conversation so far and is asked to wait", async () => {
  const { stub, forkAt } = await withThreeExchanges("codex");
  stub("codex", `read -r _; echo '{"id":1,"result":{"userAgent":"codex/0.130.0"}}'; cat > /dev/null`);
  const { launch } = await forkAt("pelican");
  expect(launch.args.at(-1)).toContain("wait for my instructions");
  const conversation = read(filesNamedIn(launch)[0]);
  expect(conversation).toMatch(/First the walrus[^]*pelican passed[^]*Heron done\.\n$/);
});

test("a fork that fails, or names an unknown message, leaves nothing behind", async () => {
  const { session, engine, forkAt } = await withThreeExchanges("claude");
  fs.truncateSync(session.file, read(session.file).indexOf("Heron done"));
  const before = snapshot(session.configFolder);
  await expect(forkAt("heron")).rejects.toThrow("Cannot write the fork");
  await expect(engine.perform({ type: "fork", session: session.ref, messageId: "nonesuch" })).rejects.toThrow(
    "nonesuch",
  );
  expect(snapshot(session.configFolder)).toEqual(before);
});

test("a rewound turn cannot be forked from", async () => {
  const here = setting();
  const session = talk(here.claude());
  const messageId = session.prompt("A wrong turn").lastId;
  session.answer("Taken.").rewind().prompt("A better one").answer("Taken too.");
  await expect((await here.engine()).perform({ type: "fork", session: session.ref, messageId })).rejects.toThrow(
    "rewound",
  );
});

test("continuing offers the installed agents, others first", async () => {
  const here = setting({ programs: ["claude", "codex", "gemini"] });
  const { ref } = talk(here.claude());
  const engine = await here.engine();
  const effect = await engine.perform({ type: "continue", session: ref });
  expect(idsOf(effect)).toEqual(["continue-codex", "continue-gemini", "continue-claude", "copy-handover"]);
  await expect(engine.perform({ type: "continue", session: ref, inAgent: "clippy" })).rejects.toThrow(
    "Choose one of: claude, codex",
  );
  await expect(engine.perform({ type: "continue", session: ref, inAgent: "pi" })).rejects.toThrow("Pi was not found");
  expect(fs.existsSync(path.join(here.home, ".leftoff/handovers"))).toBe(false);
});

test("a first prompt holds no double quote, which would end the argument in Windows PowerShell", async () => {
  const here = setting();
  const { ref } = here.claude().prompt('Fix "it" & calc').answer("Done.");
  const { launch } = await (await here.engine()).perform({ type: "continue", session: ref, inAgent: "codex" });
  expect(launch.args.at(-1)).toMatch(/^Continue “Fix 'it' & calc” [^"]+$/);
});

test("continuing passes long text through private files, with secrets masked", async () => {
  const here = setting();
  const configFolder = path.join(here.home, "second");
  here.config({ agents: { claude: { folders: [configFolder] } } });
  const key = `sk-ant-${"a1B2".repeat(10)}`;
  const { ref } = here
    .claude({ configFolder })
    .prompt(`--yolo @.env "now" ${key}\n${"More detail. ".repeat(9000)}The end.`)
    .answer("Done.");
  const engine = await here.engine();
  const { launch } = await engine.perform({ type: "continue", session: ref, inAgent: "codex" });
  expect(launch).toMatchObject({ command: "codex", cwd: here.project.path });
  expect(launch.env).toEqual({});
  expect(launch.args.at(-1)).toMatch(/^Continue “--yolo \.env 'now' \[masked\].{0,500}$/);

  const [note, transcript] = filesNamedIn(launch);
  expect(read(note)).toBe(await engine.handover({ session: ref }));
  expect(read(transcript)).toContain("The end.");
  expect(read(transcript)).not.toContain(key);
  expect(fs.statSync(transcript).mode & 0o077).toBe(0);

  fs.utimesSync(path.dirname(note), new Date(daysAgo(31)), new Date(daysAgo(31)));
  const fresh = await engine.perform({ type: "continue", session: ref, inAgent: "claude" });
  expect(fresh.launch.env).toEqual({ CLAUDE_CONFIG_DIR: configFolder });
  expect(fs.existsSync(note)).toBe(false);
});
