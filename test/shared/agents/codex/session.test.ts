import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { codex } from "../../../../shared/src/agents/codex";
import { environmentOf } from "../../../../shared/src/base/environment";
import { codexSession } from "../../../support/codex";
import { discover, read, zstdFrame } from "../../../support/reader";
import { scratchHome } from "../../../support/scratch";
import { writeFile } from "../../../support/transcript";

let scratch, session;
beforeEach(() => {
  scratch = scratchHome();
  session = codexSession(scratch).prompt("one").answer("1");
});
const flagged = (reading, flag) => reading.messages.filter((message) => message[flag]).map(({ text }) => text);

describe("forks and rewinds", () => {
  test("a paginated fork inherits up to where it was made, through several parents, even archived ones", async () => {
    const child = session.fork().prompt("two").answer("2");
    const grandchild = child.fork().prompt("three");
    session.prompt("only the parent's").archive();
    child.prompt("only the child's");
    const reading = await read(grandchild);
    expect([reading.texts(), flagged(reading, "inherited")]).toEqual([
      ["one", "1", "two", "2", "three"],
      ["one", "1", "two", "2"],
    ]);
    expect(reading.facts.forkedFrom).toBe(child.id);
  });

  test("a fork whose parent turns up later gets its history in order", async () => {
    const fork = session.fork().prompt("two");
    fs.renameSync(session.file, `${session.file}.away`);
    const reading = await read(fork);
    expect(reading.texts()).toEqual(["two"]);
    fs.renameSync(`${session.file}.away`, session.file);
    expect((await reading.refresh()).texts()).toEqual(["one", "1", "two"]);
  });

  test("a legacy fork's copies share their keys with the originals", async () => {
    const parent = codexSession(scratch, { legacy: true }).prompt("one").answer("1");
    const [original, fork] = [await read(parent), await read(parent.fork().prompt("two").answer("2"))];
    expect(flagged(fork, "inherited")).toEqual(["one", "1"]);
    expect(fork.messages.slice(0, 2).map(({ origin }) => origin)).toEqual(
      original.messages.map(({ origin }) => origin),
    );
    expect(fork.all("usage").map(({ id }) => id === original.all("usage")[0].id)).toEqual([true, false]);
  });

  test("paginated rewinds leave one session, whose abandoned turns are flagged and still paid for", async () => {
    const reading = await read(session.prompt("two").answer("2"));
    session.rewind().prompt("three").answer("3").prompt("four").rewind().prompt("five");
    await reading.refresh();
    expect((await discover(codex, session.codexHome)).transcripts).toHaveLength(1);
    expect([reading.texts(), flagged(reading, "rewound")]).toEqual([
      ["one", "1", "two", "2", "three", "3", "four", "five"],
      ["two", "2", "four"],
    ]);
    expect([reading.all("usage").length, reading.transcript.path]).toEqual([3, session.file]);
  });

  test("a legacy rewind counts back through the prompts that still stand", async () => {
    const legacy = codexSession(scratch, { legacy: true })
      .prompt("one")
      .prompt("two")
      .prompt("three")
      .rewind()
      .prompt("four")
      .rewind(2);
    const reading = await read(legacy);
    const texts = new Map(reading.messages.map(({ id, text }) => [id, text]));
    expect(reading.all("rewind").map(({ fromMessageId }) => texts.get(fromMessageId))).toEqual(["three", "two"]);
  });
});

describe("subagents", () => {
  test("belong to the session at any depth, without the context copied from it", async () => {
    session.subagent("explorer", "look", (explorer) => {
      const header = { parent_thread_id: explorer.id, subagent_history_start_ordinal: 5 };
      codexSession(scratch, { header }).prompt("copied").answer("deep");
    });
    expect((await discover(codex, session.codexHome)).transcripts).toHaveLength(1);
    const reading = await read(session);
    expect(flagged(reading, "subagentId")).toEqual(["look", "deep"]);
    expect(reading.all("subagent").map(({ agentType }) => agentType)).toEqual(["explorer", "subagent"]);
  });

  test("whose parent is gone can still be found, but not resumed", async () => {
    let orphan;
    fs.rmSync(session.subagent("explorer", "look", (started) => (orphan = started)).file);
    const { facts, transcript } = await read(orphan);
    expect(facts.scripted).toBe(true);
    expect(await codex.resume({ transcript })).toEqual({ refused: expect.stringContaining("subagent") });
  });
});

describe("compressed files", () => {
  const compress = () => fs.writeFileSync(`${session.file}.zst`, zstdFrame(fs.readFileSync(session.file)));

  test("read as the plain file does, with their text kept by the index", async () => {
    const reading = await read(session.bash("cat log", "line\n".repeat(200_000)));
    const plain = reading.messages.map((message) => ({ ...message, locator: undefined }));
    compress();
    fs.rmSync(session.file);
    expect((await reading.refresh()).messages).toEqual(plain);
  });

  test.each(["plain", "compressed"])("beside a plain twin lose no text when the %s one is longer", async (longer) => {
    const { size } = fs.statSync(session.file);
    compress();
    session.prompt("two");
    if (longer === "compressed") {
      compress();
      fs.truncateSync(session.file, size);
    }
    expect((await discover(codex, session.codexHome)).transcripts).toHaveLength(1);
    expect((await read(session)).texts()).toEqual(["one", "1", "two"]);
  });

  test("that are damaged are skipped and counted, and the others found", async () => {
    const damaged = codexSession(scratch);
    fs.renameSync(damaged.file, `${damaged.file}.zst`);
    const { transcripts, skipped } = await discover(codex, session.codexHome);
    expect([transcripts.map(({ id }) => id), skipped]).toEqual([[session.id], [`${damaged.file}.zst`]]);
  });
});

test("the list of names gives the last title, and the transcripts decide what exists", async () => {
  fs.rmSync(codexSession(scratch).title("Deleted").file);
  const unlisted = codexSession(scratch, { at: Date.now() }).archive();
  const { transcripts } = await discover(codex, session.title("Old").title("New").codexHome);
  expect(transcripts.map(({ id, facts }) => ({ id, ...facts }))).toEqual([
    { id: session.id, title: "New", archived: false },
    { id: unlisted.id, archived: true },
  ]);
});

describe("live sessions", () => {
  const live = async () => codex.live(session.codexHome, [await read(session)]);
  const lockFile = () => path.join(session.codexHome, "thread-writer-locks", `${session.id}.lock`);

  test("a session runs from the start of a turn to its end", async () => {
    session.live();
    expect(await live()).toEqual([{ id: session.id, state: "running" }]);
    session.answer("done");
    expect(await live()).toEqual([]);
  });

  test("an open turn and a lock file that a crash left behind do not count", async () => {
    writeFile(lockFile(), "");
    session.prompt("two");
    expect(await live()).toEqual([]);
  });

  const listsLocks = fs.existsSync("/proc/locks") && !spawnSync("flock", ["--version"]).error;
  (listsLocks ? test : test.skip)("a held lock names the process, idle or in a long turn", async () => {
    writeFile(lockFile(), "");
    const holder = spawn("flock", [lockFile(), "sh", "-c", "echo held; cat"]);
    try {
      await once(holder.stdout, "data");
      expect(await live()).toEqual([{ id: session.id, state: "idle", pid: holder.pid }]);
      session.prompt("two");
      expect(await live()).toMatchObject([{ state: "running" }]);
    } finally {
      holder.stdin.end();
    }
  });
});

describe("forking from an earlier turn", () => {
  const point = { promptId: "a", lastMessageId: "b", turn: "turn-1", nextPromptId: "c" };
  const fork = async (at = point) => {
    const { transcript, facts } = await read(session);
    return codex.fork({ transcript, facts, cwd: scratch.home, title: "", environment: environmentOf(scratch.env) }, at);
  };
  const server = (version, reply) =>
    scratch.stub(
      "codex",
      `read line; echo '{"id":1,"result":{"userAgent":"leftoff/${version} (Linux)"}}'
      read line; read line; echo "$CODEX_HOME $line" > asked; echo '{"method":"thread/started"}'; echo '{"id":2,${reply}}'; cat`,
    );

  test("asks the app server for a fork through that turn, and resumes it", async () => {
    server("0.177.3", '"result":{"thread":{"id":"new-id"}}');
    // The fork opens in another folder than the one that the session records.
    expect(await fork()).toEqual({ command: "codex", args: ["resume", "new-id", "--cd", "."] });
    const asked = fs.readFileSync(path.join(scratch.home, "asked"), "utf8");
    expect(asked).toContain(`${session.codexHome} {`);
    expect(JSON.parse(asked.slice(asked.indexOf("{"))).params).toMatchObject({
      threadId: session.id,
      lastTurnId: "turn-1",
    });
  });

  test("is not left to a server that might ignore the turn, or done without a turn's id", async () => {
    server("0.130.0", '"result":{"thread":{"id":"whole"}}');
    expect([await fork(), await fork({ ...point, turn: undefined })]).toEqual([undefined, undefined]);
  });

  test("says why it failed", async () => {
    server("0.177.3", '"error":{"message":"no such turn"}');
    await expect(fork()).rejects.toThrow(/could not fork this session: no such turn/);
    scratch.stub("codex", "echo 'bad config.toml' >&2; exit 1");
    await expect(fork()).rejects.toThrow(/bad config.toml/);
  });
});
