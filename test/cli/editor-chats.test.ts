// Chats that live in an editor, through the built command.
import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { STORY } from "../fixtures/agents/story";
import { CASES } from "../shared/agents/reading";
import { leftoff } from "../support/cli";
import { createRepository } from "../support/git";
import { scratchHome } from "../support/scratch";

const EDITOR_CHATS = CASES.filter(({ name }) => ["Cursor, editor", "Copilot Chat, log"].includes(name));

test.each(EDITOR_CHATS)(
  "$name is blamed, continued elsewhere, and opened with its note",
  async ({ agent, fixture }) => {
    const home = scratchHome();
    const shop = createRepository(path.join(home.home, "shop"), { files: { [STORY.path]: `${STORY.after}\n` } });
    const { cwd } = STORY;
    const moved = jest.replaceProperty(STORY, "cwd", shop.path);
    const { id, file } = await fixture.write(home.home);
    moved.restore();
    if (file) fs.writeFileSync(file, fs.readFileSync(file, "utf8").replaceAll(cwd, shop.path));
    home.stub("claude", "exit 0");
    home.stub("xclip", 'cat > "$HOME/clipboard"');
    home.stub("xdg-open", 'echo "$1" > "$HOME/opening"; mv "$HOME/opening" "$HOME/opened"');
    const run = (...args) => leftoff(home, args, { cwd: shop.path, env: { DISPLAY: ":0" } });

    const resumed = run("resume", id);
    expect([resumed.status, resumed.stdout + resumed.stderr]).toEqual([
      0,
      expect.stringContaining("cannot be reopened"),
    ]);
    while (!fs.existsSync(path.join(home.home, "opened"))) await sleep(20);
    const read = (name) => fs.readFileSync(path.join(home.home, name), "utf8");
    expect(read("opened")).toBe(`${agent.id === "cursor" ? "cursor" : "vscode"}://file${shop.path}\n`);
    expect(read("clipboard")).toContain(STORY.answer);

    expect(run("blame", `${STORY.path}:1`, "--json").json().sessions).toMatchObject([{ id }]);
    const { command, args } = run("continue", id, "--in-agent", "claude", "--print", "--json").json();
    expect([command, args.at(-1)]).toEqual(["claude", expect.stringContaining(STORY.prompt)]);
  },
);
