import fs from "node:fs";
import path from "node:path";
import manifest from "../../raycast/package.json";
import { MAC_TERMINALS } from "../../raycast/src/launch/terminals";
import { ROOT } from "../support/scratch";

const source = (name) => ["ts", "tsx"].some((type) => fs.existsSync(path.join(ROOT, `raycast/src/${name}.${type}`)));
const { commands, tools, preferences } = manifest;

test("it follows the Store's rules that need no network", () => {
  expect(manifest).toMatchObject({ license: "MIT", platforms: ["macOS", "Windows"] });
  expect(manifest.categories).toContain("Developer Tools");
  expect(manifest.keywords.length).toBeLessThanOrEqual(12);
  for (const { name, description } of [manifest, ...commands, ...tools]) {
    expect(name).toMatch(/^[a-z][a-z0-9-]+$/);
    expect(description).toMatch(/^[A-Z].{15,}\.$/);
  }
  for (const { title } of [manifest, ...commands, ...tools, ...preferences]) {
    expect(title).toMatch(/^[A-Z]\S*( ([A-Z]\S*|in|of|to))*$/);
  }
});

test("the icon is a PNG of 512 by 512", () => {
  const png = fs.readFileSync(path.join(ROOT, "assets", manifest.icon));
  expect([png.toString("latin1", 1, 4), png.readUInt32BE(16), png.readUInt32BE(20)]).toEqual(["PNG", 512, 512]);
});

test("every command and tool has its source, and only the menu bar item runs by itself", () => {
  const names = [...commands.map(({ name }) => name), ...tools.map(({ name }) => `tools/${name}`)];
  expect(names.filter((name) => !source(name))).toEqual([]);
  expect(commands.filter(({ interval }) => interval).map(({ mode }) => mode)).toEqual(["menu-bar"]);
});

test("no preference is required, and each dropdown defaults to one of its values", () => {
  expect(preferences.filter(({ required }) => required)).toEqual([]);
  for (const dropdown of preferences.filter(({ type }) => type === "dropdown")) {
    expect(dropdown.data.map(({ value }) => value)).toContain(dropdown.default);
  }
});

test("the preferences are the ones that the code reads, with every terminal that it can open", () => {
  const typed = fs.readFileSync(path.join(ROOT, "raycast/src/host/preferences.ts"), "utf8");
  expect([...typed.matchAll(/^ {2}(\w+)\?:/gm)].map((match) => match[1])).toEqual(preferences.map(({ name }) => name));
  const offered = preferences.find(({ name }) => name === "terminal").data.map(({ value }) => value);
  expect(offered.sort()).toEqual([...Object.keys(MAC_TERMINALS), "automatic", "custom", "windows-terminal"].sort());
});
