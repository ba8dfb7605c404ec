import fs from "node:fs";
import path from "node:path";
import { Readable } from "node:stream";
import { writeTogether } from "../../../shared/src/base/write-together";
import { scratchFolder } from "../../support/scratch";

const holding = (text) => () => Readable.from([text]);

test("takes the first free name, and leaves a file out when there is none", async () => {
  const folder = scratchFolder();
  fs.writeFileSync(path.join(folder, "a"), "mine");
  const paths = await writeTogether([
    { folder, names: ["a", "b"], content: holding("first") },
    { folder, names: ["a", "b"], content: holding("second") },
  ]);
  expect(paths).toEqual([path.join(folder, "b")]);
  expect(fs.readdirSync(folder).map((name) => fs.readFileSync(path.join(folder, name), "utf8"))).toEqual([
    "mine",
    "first",
  ]);
});

test("leaves no file and no folder when a later file fails half-way", async () => {
  const root = scratchFolder();
  async function* failing() {
    yield "half";
    throw new Error("disk full");
  }
  const writing = writeTogether([
    { folder: path.join(root, "docs", "notes"), names: ["a"], content: holding("whole") },
    { folder: path.join(root, "docs", "other"), names: ["b"], content: failing },
  ]);
  await expect(writing).rejects.toThrow("disk full");
  expect(fs.readdirSync(root)).toEqual([]);
});
