import path from "node:path";
import { claudeSession } from "../../support/claude";
import { leftoff } from "../../support/cli";
import { withColdModel } from "../../support/model";
import { downloadVariables, scratchHome } from "../../support/scratch";
import { eventually, startEditor } from "./editor";
import { Workbench } from "./workbench";

test("the editor offers search by meaning, fetches the real model, and lists a session by its idea", async () => {
  const scratch = scratchHome();
  const folder = path.dirname(scratch.write("code/app/README.md", ""));
  claudeSession(scratch, { cwd: folder })
    .title("Slow shutdown")
    .prompt("The CLI hangs for two seconds at shutdown")
    .answer("The PostHog telemetry client blocks shutdown while it flushes its events, which delays every exit.");
  const editor = await startEditor({ env: { ...scratch.env, ...downloadVariables() }, folder });
  try {
    const ui = new Workbench(editor.page);
    await ui.search("posthog banana");
    await (await ui.notification("23.7 MB")).getByRole("button", { name: "Turn On" }).click();
    await ui.notification("Search by meaning is on");
    await eventually(() => expect(leftoff(scratch, ["meaning", "status", "--json"]).json().embedded).toBe(1));
    await ui.search("analytics lag when quitting");
    await eventually(async () => expect((await ui.row("Slow shutdown")).description).toContain("by meaning"));
  } finally {
    await editor.stop();
  }
});

test("the active session stays active when meaning joins and puts another first", async () => {
  const scratch = scratchHome();
  const folder = path.dirname(scratch.write("code/app/README.md", ""));
  const { query, letModelLoad } = await withColdModel(scratch, { cwd: folder });
  const editor = await startEditor({ env: scratch.env, folder });
  try {
    const ui = new Workbench(editor.page);
    await ui.search(query);
    await eventually(async () => expect((await ui.row("Ledger")).description).toContain("without: lag, exit"));
    await letModelLoad();
    await eventually(async () =>
      expect((await ui.rows()).slice(0, 2)).toMatchObject([
        { label: expect.stringContaining("Queue"), active: false },
        { label: expect.stringContaining("Ledger"), active: true },
      ]),
    );
  } finally {
    await editor.stop();
  }
});
