// Sessions that cannot be resumed in a local terminal: another machine's, and an editor's own chat.
import fs from "node:fs";
import path from "node:path";
import { CHAT_ID, editorChat } from "../../fixtures/agents/cursor";
import { claudeSession } from "../../support/claude";
import { scratchHome } from "../../support/scratch";
import { startSshd } from "../../support/sshd";
import { eventually, startEditor } from "./editor";
import { Workbench } from "./workbench";

const [near, far] = [scratchHome(), scratchHome()];
const folder = path.dirname(near.write("code/app/README.md", ""));
const farFolder = path.dirname(far.write("shop/README.md", ""));
let editor, server, remote;
let ui: Workbench;

beforeAll(async () => {
  near.config({ machineSyncMinutes: 0 });
  remote = claudeSession(far, { cwd: farFolder }).title("Far ledger").prompt("Fix the ledger").answer("Done");
  far.write("tools/claude", '#!/bin/sh\nprintf "%s\\n" "$PWD" "$@" > "$HOME/started"\n', 0o755);
  far.write(".bash_profile", 'PATH="$HOME/tools:$PATH"\n');
  server = await startSshd(far, near);
  const chat = editorChat(near.home, CHAT_ID, { workspaceIdentifier: { uri: { fsPath: folder } } });
  await chat.exchange("Count the wombats", "There are three.");
  editor = await startEditor({ env: near.env, folder });
  ui = new Workbench(editor.page);
});
afterAll(async () => {
  await editor?.stop();
  server?.stop();
});

test("a machine is added over ssh, its rows name it, and its session resumes there", async () => {
  await ui.command("Leftoff: Manage Machines");
  await ui.pick("Add a Machine over SSH…");
  await ui.picker.getByText("A host that ssh reaches").waitFor();
  await ui.type("box");
  await ui.press("Enter");
  await ui.picker.getByText("What rows and the machine: filter call it").waitFor();
  await ui.press("Enter");
  await ui.notification("box: 1 session");

  await ui.search("ledger");
  await ui.button("Show All Projects");
  expect((await ui.row("Far ledger")).description).toContain("on box");
  await ui.pick("Far ledger");
  expect((await ui.row("Open in Remote SSH Window")).description).toBe("box");
  await ui.pick("Resume");
  await eventually(() =>
    expect(fs.readFileSync(path.join(far.home, "started"), "utf8")).toBe(`${farFolder}\n--resume\n${remote.id}\n`),
  );
});

test("the Remote SSH entry opens a window on the far folder", async () => {
  await ui.menuOf("ledger", "Far ledger");
  // Only the address is looked at, from which an editor in a browser leaves out the host.
  await editor.page.evaluate(() => (window.open = (address) => ((window.opened = decodeURIComponent(address)), {})));
  await ui.pick("Open in Remote SSH Window");
  await eventually(async () =>
    expect(await editor.page.evaluate(() => window.opened)).toContain(`folder=${farFolder}`),
  );
});

// Last, since the browser then asks whether to open the other program, and takes no more clicks.
test("Resume on an editor's chat copies its note, and asks for its folder in that editor", async () => {
  await ui.menuOf("wombats", "Count the wombats");
  await ui.press("Enter");
  await ui.notification("cannot be reopened from outside");
  expect(await ui.clipboard()).toContain("There are three.");
});
