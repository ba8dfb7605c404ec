import fs from "node:fs";
import path from "node:path";
import { exchangesIn, pastSession, PROMPTS } from "./past-session";
import { claude } from "./programs/claude";
import { codex } from "./programs/codex";

describe.each([
  { program: claude, other: codex },
  { program: codex, other: claude },
])("$program.id", ({ program, other }) => {
  test("a session is found by search and, resumed, carries its history", async () => {
    const { row, perform, heardAfter, idsWith } = await pastSession(program);
    expect(row.hit).toMatchObject({ role: "user", snippet: expect.stringContaining("heron option") });
    expect(exchangesIn(await heardAfter(await perform({ type: "resume" })))).toEqual([2, 2, 2]);
    expect(await idsWith("lynx")).toEqual([row.id]);
  });

  test.each([
    ["from an earlier hit, it carries that much and no more", true, [2, 2, 0]],
    ["whole, it carries everything", false, [2, 2, 2]],
  ])("forked %s, and the original is untouched", async (_, fromHit, exchanges) => {
    const { row, perform, heardAfter, idsWith, model } = await pastSession(program);
    const [original, turns] = [fs.readFileSync(row.transcriptPath, "utf8"), model.requests.length];
    const effect = await perform({ type: "fork", messageId: fromHit ? row.hit.messageId : undefined });
    expect(model.requests).toHaveLength(turns);
    expect(exchangesIn(await heardAfter(effect))).toEqual(exchanges);
    expect(fs.readFileSync(row.transcriptPath, "utf8")).toBe(original);
    expect(await idsWith("lynx")).toEqual([expect.not.stringContaining(row.id)]);
  });

  test("continued in the other agent, it carries the note, which is read without a question", async () => {
    const { row, perform, open, answered } = await pastSession(program, { others: [other] });
    const { launch } = await perform({ type: "continue", inAgent: other.id });
    const request = await answered(open(launch), ({ agent, toolResults }) => agent === other.id && toolResults);
    for (const part of ["# Hand-over:", row.id, PROMPTS[0], PROMPTS[2], "Stub answer number 3."]) {
      expect(request.toolResults).toContain(part);
    }
    const [transcript] = /\/\S+transcript\.md/.exec(request.prompt);
    expect(exchangesIn(fs.readFileSync(transcript, "utf8"))).toEqual([2, 2, 2]);
  });

  test("after its folder moved, it resumes in the new one", async () => {
    const { perform, heardAfter, project, home } = await pastSession(program, { trust: ["moved-here"] });
    const folder = path.join(home, "moved-here");
    fs.renameSync(project.path, folder);
    expect((await perform({ type: "resume" })).kind).toBe("choose");
    const heard = await heardAfter(await perform({ type: "resume", folder }));
    expect(exchangesIn(heard)).toEqual([2, 2, 2]);
    expect(heard).toContain(folder);
  });

  test("while it is open, Resume says so, and the fork that it offers works", async () => {
    const { engine, perform, heardAfter } = await pastSession(program, { leaveOpen: true });
    const { message, choices } = await perform({ type: "resume" });
    expect(message).toContain("already running");
    const forked = await engine.perform(choices.find(({ id }) => id === "fork").request);
    expect(exchangesIn(await heardAfter(forked))).toEqual([2, 2, 2]);
  });
});

test("a Claude Code session, deleted at its limit and restored, resumes", async () => {
  const { row, engine, perform, heardAfter, idsWith, home } = await pastSession(claude);
  const monthAgo = new Date(Date.now() - 29.5 * 86_400_000);
  const projects = path.join(home, ".claude", "projects");
  for (const name of fs.readdirSync(projects, { recursive: true }))
    fs.utimesSync(path.join(projects, name), monthAgo, monthAgo);
  await engine.refresh({ mode: "wait" });
  fs.rmSync(projects, { recursive: true });
  await engine.refresh({ mode: "wait", rebuild: true });
  expect((await engine.search({ query: "heron" })).sessions).toMatchObject([{ id: row.id, kept: true }]);

  expect(exchangesIn(await heardAfter(await perform({ type: "resume" })))).toEqual([2, 2, 2]);
  expect(await idsWith("lynx")).toEqual([row.id]);
});

test("a session archived in Codex is unarchived and resumes", async () => {
  const { row, engine, run, perform, heardAfter } = await pastSession(codex);
  await run(codex, ["archive", row.id]);
  await engine.refresh({ mode: "wait" });
  const { choices } = await perform({ type: "resume" });
  expect(choices).toMatchObject([{ id: "unarchive" }]);
  expect(exchangesIn(await heardAfter(await engine.perform(choices[0].request)))).toEqual([2, 2, 2]);
});
