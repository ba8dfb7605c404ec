import fc from "fast-check";
import fs from "node:fs";
import { FORMATS, Follower, read } from "../../support/reader";
import { scratchFolder } from "../../support/scratch";

const RUNS = { seed: Number(process.env.FUZZ_SEED ?? 2026), numRuns: Number(process.env.FUZZ_RUNS ?? 40) };

const text = fc.oneof(
  fc.string({ unit: "binary" }),
  fc.constantFrom(
    "<command-name>",
    "<bash-input>",
    "<persisted-output>",
    "*** Add File: ",
    "__proto__",
    "\ud83d",
    "x".repeat(2000),
  ),
);
const step = fc.oneof(
  fc.tuple(fc.constantFrom("prompt", "answer", "thinking"), text),
  fc.tuple(fc.constantFrom("bash", "write"), fc.constantFrom("a.ts", "git commit"), text),
  fc.tuple(fc.constant("tool"), text, fc.jsonValue(), text),
  fc.constantFrom(["commit", "abc1234"], ["pullRequest", 7], ["compact"], ["todos", { a: true }], ["raw", '{"half\n']),
);
const steps = fc.array(step, { maxLength: 12 });

function play(session, moves) {
  for (const [method, ...values] of moves) session[method](...values);
  return session;
}

/** Every place in a value, as the object that holds it and its key. */
function placesIn(value) {
  if (typeof value !== "object" || value === null) return [];
  return Object.keys(value).flatMap((key) => [[value, key], ...placesIn(value[key])]);
}

function expectWellFormed({ entries, facts }) {
  for (const entry of entries) {
    for (const field of [
      "id",
      "text",
      "path",
      "messageId",
      "tool",
      "model",
      "sha",
      "url",
      "agentType",
      "description",
    ]) {
      expect(typeof (entry[field] ?? "")).toBe("string");
    }
    if (entry.type === "message") expect(entry.text.isWellFormed() && entry.text.trim() !== "").toBe(true);
    if (entry.at !== undefined) expect(new Date(entry.at).toISOString()).toMatch(/^\d{4}-/);
    if (entry.type === "usage") expect(Number.isSafeInteger(entry.input + entry.output + entry.cacheRead)).toBe(true);
  }
  for (const field of ["title", "cwd", "branch", "forkedFrom"]) expect(typeof (facts[field] ?? "")).toBe("string");
}

describe.each(FORMATS)("$name", ({ name, agent, start, folderIn }) => {
  test("any series of appends, cut at any bytes, reads the same as the whole file", async () => {
    const property = fc.asyncProperty(steps, steps, fc.array(fc.nat(), { maxLength: 6 }), async (early, late, cuts) => {
      const home = scratchFolder();
      const session = play(start(home).prompt("one"), early).prompt("two");
      // A paginated rewind starts another file.
      if (name !== "Codex") session.rewind();
      const bytes = fs.readFileSync(play(session.prompt("three"), late).file);
      const header = bytes.indexOf("\n");
      const ends = cuts.map((cut) => {
        const end = header + (cut % (bytes.length - header));
        return cut % 3 === 0 ? bytes.indexOf("\n", end) : end;
      });
      fs.truncateSync(session.file);
      const follower = new Follower(agent, folderIn(home), session.id);
      for (const end of [...new Set([...ends, bytes.length])].sort((a, b) => a - b)) {
        session.raw(bytes.subarray(fs.statSync(session.file).size, end));
        expect((await follower.refresh()).restarted).toBe(false);
      }
      const fresh = await read(session);
      expect(follower.result).toEqual(fresh.result);
      expect(new Set(fresh.messages.map(({ id }) => id)).size).toBe(fresh.messages.length);
      expect(await follower.recall()).toEqual(fresh.messages.filter(({ locator }) => locator).map(({ text }) => text));
    });
    await fc.assert(property, RUNS);
  });

  test("a field of any other type is never fatal, and what follows is still read", async () => {
    const change = fc.tuple(
      fc.nat(),
      fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constantFrom(1e308, -1, "constructor", { toString: 1 })),
    );
    const property = fc.asyncProperty(fc.array(change, { minLength: 5, maxLength: 60 }), async (changes) => {
      const session = start(scratchFolder()).prompt("one").thinking("hm").edit("a.ts").todos({ a: true });
      session
        .commit("abc1234")
        .subagent("Explore", "look", () => {})
        .compact()
        .answer("done");
      const [header, ...records] = session.records();
      const places = placesIn(records);
      for (const [index, value] of changes) {
        const [holder, key] = places[index % places.length];
        holder[key] = value;
      }
      fs.writeFileSync(session.file, [header, ...records].map((record) => `${JSON.stringify(record)}\n`).join(""));
      const reading = await read(session.prompt("the end"));
      expectWellFormed(reading);
      expect(reading.texts()).toContain("the end");
    });
    await fc.assert(property, RUNS);
  });

  test("random bytes anywhere in the file are never fatal", async () => {
    const property = fc.asyncProperty(fc.array(fc.tuple(fc.nat(), fc.nat(255)), { maxLength: 30 }), async (changes) => {
      const session = start(scratchFolder()).prompt("one").bash("ls", "a").edit("a.ts").answer("done");
      const bytes = fs.readFileSync(session.file);
      for (const [index, byte] of changes) bytes[index % bytes.length] = byte;
      fs.writeFileSync(session.file, bytes);
      const reading = await read(session.raw("\n").thinking("the end"));
      expectWellFormed(reading);
      expect(reading.transcript.id).toBe(session.id);
    });
    await fc.assert(property, RUNS);
  });
});
