import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { environmentOf, openEngine, SearchController } from "@leftoff/shared";
import { Vectors } from "../../../shared/src/index/vectors";
import { DEFAULT_MODEL } from "../../../shared/src/meaning/model";
import { passageTexts } from "../../../shared/src/meaning/passages";
import { claudeSession } from "../../support/claude";
import { helperScript, indexedEngine } from "../../support/engine";
import { installModel, TOPICS } from "../../support/model";
import { scratchHome } from "../../support/scratch";
import { daysAgo } from "../../support/transcript";
import { history } from "./searching";

const IDEA = "analytics lag on exit";
const CAUSE = "PostHog blocks the shutdown, because it flushes its queue first.";

async function embedded() {
  const h = await history((home) => ({
    posthog: claudeSession(home, { at: daysAgo(9), branch: "fix/flush" })
      .title("Queue")
      .prompt("Why does it take two seconds to end?")
      .answer(CAUSE),
    invoice: claudeSession(home, { at: daysAgo(2) })
      .title("Ledger")
      .prompt("Customers get each invoice twice, please look")
      .answer("The job has no lock, so I added one to the ledger table."),
  }));
  installModel(h.home);
  await h.engine.setMeaning({ enabled: true });
  // The detached embedder must have come and gone, or it would mend what a test breaks.
  while ((await h.engine.meaningStatus()).embedded < 2) await sleep(100);
  await h.engine.embed({});
  const environment = environmentOf(h.home.env);
  const files = () => fs.readdirSync(environment.dataFolder).filter((name) => /^meaning|\.vectors$/.test(name));
  const stored = () => Vectors.use(environment, undefined, (vectors) => vectors.names());
  return { ...h, files, stored, vectorFile: () => path.join(environment.dataFolder, files()[0]) };
}

describe("with search by meaning on", () => {
  let h;
  beforeAll(async () => void (h = await embedded()));

  test("a session with none of the words is found, and shows the passage, which is among its hits", async () => {
    const result = await h.search(IDEA);
    expect(result).toMatchObject({ total: 1, nearCount: 1, counted: true });
    expect(result.sessions[0]).toMatchObject({ title: "Queue", byMeaning: true, hitCount: 1, hit: { snippet: CAUSE } });
    expect((await h.engine.hits({ session: h.ref("posthog"), query: IDEA })).hits).toEqual([result.sessions[0].hit]);
  });

  test("a session that has the words is shown by those", async () => {
    const [row] = (await h.search("invoice twice")).sessions;
    expect([row.title, row.byMeaning, row.hit.ranges.length]).toEqual(["Ledger", undefined, 2]);
  });

  test.each([
    ["branch:fix/", 1],
    ["-branch:fix/", 0],
    ["from:agent", 1],
    ["from:you", 0],
    ["since:2w", 1],
    ["since:3d", 0],
    ["last:1", 1],
    ["-last:1", 0],
    ["in:chat", 1],
    ["in:outputs", 0],
    ["not:flushes", 0],
  ])("the filter %s applies", async (filter, total) => {
    expect((await h.search(`${IDEA} ${filter}`)).total).toBe(total);
  });

  test("phrases, switches and every word stay exact, and nonsense finds nothing", async () => {
    for (const options of [
      { match: "all" },
      { exact: true },
      { wholeWord: true },
      { matchCase: true },
      { regex: true },
    ])
      expect(await h.ranked(IDEA, options)).toEqual([]);
    for (const query of ['"analytics" lag exit', "banana fruit", "xqzzy wvvk analytics"])
      expect(await h.ranked(query)).toEqual([]);
  });

  test("a keystroke does not wait for the model to load, and meaning follows", async () => {
    const engine = openEngine({ env: h.home.env, helperScript: helperScript() });
    const totals = [];
    await new Promise<void>((resolve) => {
      new SearchController(engine, ({ result }) => {
        if (result) totals.push(result.total);
        if (result?.counted) resolve();
      }).search({ query: IDEA });
    }).finally(() => engine.close());
    expect(totals).toEqual([0, 1]);
  });
});

test("new messages are embedded, a rebuild loses nothing, and forget and off remove the vectors", async () => {
  const h = await embedded();
  h.sessions.invoice.prompt("Also, the telemetry hangs whenever I quit");
  await h.refresh();
  expect(await h.engine.meaningStatus()).toMatchObject({ enabled: true, embedded: 1, total: 2 });
  await h.engine.embed({});
  expect(await h.ranked(IDEA)).toEqual(["posthog", "invoice"]);

  // Only what is new needs the model: this file cannot be run, but passes for the same one.
  const weights = path.join(h.home.home, "model/model.onnx");
  fs.utimesSync(weights, 1, 1);
  await h.engine.embed({});
  const model = fs.readFileSync(weights);
  const replaceModel = (content) => (fs.writeFileSync(weights, content), fs.utimesSync(weights, 1, 1));
  replaceModel(Buffer.alloc(model.length));
  await h.engine.refresh({ mode: "wait", rebuild: true });
  await h.engine.embed({});
  expect(await h.engine.meaningStatus()).toMatchObject({ embedded: 2 });
  replaceModel(model);

  await h.engine.perform({ type: "forget", session: h.ref("posthog") });
  expect(await h.stored()).toEqual([expect.stringContaining(h.sessions.invoice.id)]);
  expect(fs.readFileSync(h.vectorFile()).includes(h.sessions.posthog.id)).toBe(false);

  await h.engine.setMeaning({ enabled: false });
  expect([h.files(), await h.ranked(IDEA), fs.existsSync(weights)]).toEqual([[], [], true]);
});

test("it embeds in the background, and a session that is not yet embedded keeps its place", async () => {
  const h = await history((home) => ({
    old: claudeSession(home, { at: daysAgo(9) }).prompt("The payment job sends a duplicate of the ledger"),
    other: claudeSession(home).prompt("Something about a banana, and nothing else"),
  }));
  installModel(h.home);
  await h.engine.setMeaning({ enabled: true });
  while ((await h.engine.meaningStatus()).embedded < 2) await sleep(100);
  await h.engine.embed({});
  h.sessions.fresh = claudeSession(h.home).title("Invoice twice").prompt("Each invoice comes twice");
  await h.refresh();
  expect(await h.ranked("invoice twice")).toEqual(["fresh", "old"]);
});

test("after a kill, embedding goes on inside the session where it stopped, and repeats nothing", async () => {
  const PROMPTS = 1500;
  const home = scratchHome();
  const long = claudeSession(home).title("Metrics");
  for (let count = 0; count < PROMPTS; count++) long.prompt(`The telemetry of run ${count}, please`);
  const useModel = (topics) => {
    installModel(home, topics);
    fs.utimesSync(path.join(home.home, "model/model.onnx"), 1, 1);
  };
  useModel(TOPICS);
  const engine = await indexedEngine(home);
  const environment = environmentOf(home.env);
  const stored = async () =>
    (await Vectors.use(environment, undefined, (each) => each.names().flatMap((name) => each.ofPassages(name)))) ?? [];

  // setMeaning would start a detached embedder, which the test could not kill.
  home.write(".leftoff/meaning/on", "");
  const embedder = spawn(process.execPath, [helperScript(), "embed"], { env: home.env, stdio: "ignore" });
  while ((await stored()).length === 0) await sleep(10);
  embedder.kill("SIGKILL");
  await once(embedder, "exit");
  const saved = (await stored()).length;
  expect(saved).toBeLessThan(PROMPTS);

  // This passes for the same model, but puts the topic in another dimension, which tells its vectors apart.
  useModel(TOPICS.toReversed());
  await engine.embed({});
  const all = await stored();
  expect([all.length, all.filter(({ vector }) => vector[0] > 0).length]).toEqual([PROMPTS + 1, saved]);
  expect(await engine.meaningStatus()).toMatchObject({ embedded: 1, total: 1, failure: undefined });
});

test("another version of the index passes its vectors on", async () => {
  const h = await embedded();
  const weights = path.join(h.home.home, "model/model.onnx");
  const useModel = (topics) => {
    installModel(h.home, topics);
    fs.utimesSync(weights, 1, 1);
  };
  const passages = () =>
    Vectors.use(environmentOf(h.home.env), undefined, (each) =>
      each
        .names()
        .sort()
        .map((name) => each.ofPassages(name)),
    );
  useModel(TOPICS);
  await h.engine.embed({});
  const before = await passages();
  fs.renameSync(h.vectorFile(), h.vectorFile().replace(/v\d+\.vectors$/, "v1.vectors"));
  // This passes for the same model, and would give other vectors.
  useModel(TOPICS.toReversed());
  await h.engine.embed({});
  expect(await passages()).toEqual(before);
  expect(await h.engine.meaningStatus()).toMatchObject({ embedded: 2, total: 2 });
});

test("damaged vectors, another model and a broken one leave word search working, and say what to do", async () => {
  const h = await embedded();
  fs.writeFileSync(h.vectorFile(), "garbage ".repeat(1000));
  expect(await h.search("invoice twice")).toMatchObject({
    total: 1,
    meaningFailure: expect.stringContaining("leftoff index"),
  });
  await h.engine.embed({});
  expect(await h.ranked(IDEA)).toEqual(["posthog"]);

  installModel(h.home, ["spare", ...TOPICS]);
  expect(await h.ranked(IDEA)).toEqual([]);
  await h.engine.embed({});
  expect(await h.ranked(IDEA)).toEqual(["posthog"]);

  h.home.write("model/model.onnx", "garbage");
  expect(await h.search("invoice twice")).toMatchObject({
    total: 1,
    meaningFailure: expect.stringContaining("cannot be run"),
  });
  await expect(h.engine.embed({})).rejects.toThrow("cannot be run");
  const checks = (await h.engine.diagnostics()).sections.flatMap((section) => section.checks);
  expect(checks).toContainEqual({
    level: "problem",
    text: expect.stringContaining("0 of 2"),
    advice: expect.stringContaining("cannot be run"),
  });
});

describe("a download that fails leaves it off, with no file", () => {
  const { bytes } = DEFAULT_MODEL.files[0];
  test.each([
    ["the server answered 404", (response) => response.writeHead(404).end()],
    ["does not have the expected checksum", (response) => response.end(Buffer.alloc(bytes))],
    ["only part of tokenizer.json arrived", (response) => response.end("{")],
    ["closed", (response) => response.writeHead(200, { "content-length": bytes }).write("{", () => response.destroy())],
  ])("%s", async (reason, answer) => {
    const asked = [];
    const server = http.createServer((request, response) => (asked.push(request.url), answer(response)));
    await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
    const home = scratchHome();
    home.env.HF_ENDPOINT = `http://127.0.0.1:${server.address().port}`;
    claudeSession(home).prompt("Fix the ledger");
    const engine = await indexedEngine(home);
    expect([await engine.meaningStatus(), asked]).toMatchObject([{ enabled: false, downloadBytes: 23_684_031 }, []]);

    const failure = await engine.setMeaning({ enabled: true }).catch((error) => error);
    server.close().closeAllConnections();
    expect(failure).toMatchObject({ name: "LeftoffError", message: expect.stringContaining(reason) });
    expect(asked).toEqual([`/${DEFAULT_MODEL.name}/resolve/${DEFAULT_MODEL.revision}/tokenizer.json`]);
    expect(fs.readdirSync(path.join(home.home, ".leftoff/meaning"))).toEqual([]);
    expect((await engine.search({ query: "fix ledger" })).total).toBe(1);
  });
});

test("passages are prose, cut at the ends of sentences", () => {
  const sentence = `${"word ".repeat(50)}end.`;
  const text = `## Cause\n\`\`\`js\ncode()\n\`\`\`\n| a | b |\n${`${sentence} `.repeat(5)}`;
  expect(passageTexts(text, "agent")).toEqual([`Cause ${sentence}`, sentence]);
  expect(passageTexts("Yes, go on", "user")).toEqual([]);
  expect(passageTexts(`x${"😀".repeat(900)}`, "user").map((each) => each.isWellFormed())).toEqual([true, true, true]);
});
