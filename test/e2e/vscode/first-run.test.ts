import fs from "node:fs";
import path from "node:path";
import { claudeSession } from "../../support/claude";
import { scratchHome } from "../../support/scratch";
import { eventually, startEditor } from "./editor";
import { Workbench } from "./workbench";

// One editor in Restricted Mode, on a home that starts out empty.
const scratch = scratchHome();
const folder = path.dirname(scratch.write("code/app/README.md", ""));
let editor;
let ui: Workbench;

beforeAll(async () => {
  scratch.stub("claude", `touch "$HOME/started"`);
  editor = await startEditor({ env: scratch.env, folder, restricted: true });
  ui = new Workbench(editor.page);
});
afterAll(() => editor?.stop());

test("with no history, the search says where it looked, until a first session appears", async () => {
  await ui.search("");
  await ui.row("No sessions found");
  await ui.row(`Claude Code: ${scratch.home}/.claude`);
  claudeSession(scratch, { cwd: folder }).title("First steps").prompt("Hello there").answer("Hello.");
  await eventually(async () => expect(await ui.labels()).toEqual(["First steps"]));
});

test("Restricted Mode copies a note but starts no agent", async () => {
  await ui.menuOf("hello", "First steps");
  await ui.pick("Copy Hand-over Note");
  await eventually(async () => expect(await ui.clipboard()).toContain("First steps"));
  await ui.menuOf("hello", "First steps");
  await ui.pick("Resume Session");
  await ui.notification("Restricted Mode");
  expect(fs.existsSync(path.join(scratch.home, "started"))).toBe(false);
});

test("a broken config.json is named in the search, which works again once it is mended", async () => {
  scratch.write(".leftoff/config.json", "{ broken");
  await ui.search("hello");
  await ui.row(`Cannot read ${scratch.home}/.leftoff/config.json`);
  scratch.config({});
  await ui.search("hello");
  await ui.row("First steps");
});
