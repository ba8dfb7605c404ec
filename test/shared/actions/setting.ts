import fs from "node:fs";
import path from "node:path";
import { claudeSession } from "../../support/claude";
import { codexSession } from "../../support/codex";
import { indexedEngine } from "../../support/engine";
import { createRepository } from "../../support/git";
import { scratchHome } from "../../support/scratch";

/** A scratch home with a repository at an awkward path, and programs that stand for the installed agents. */
export function setting({ programs = ["claude", "codex"] } = {}) {
  const scratch = scratchHome();
  for (const program of programs) scratch.stub(program, `echo "$@" >> "$HOME/${program}.calls"`);
  const project = createRepository(path.join(scratch.home, "code", `it's "my" $app-v2.café`));
  const named = (agent, session) => Object.assign(session, { ref: { agent, id: session.id } });
  return {
    ...scratch,
    project,
    claude: (options = {}) => named("claude", claudeSession(scratch, { cwd: project.path, ...options })),
    codex: (options = {}) => named("codex", codexSession(scratch, { cwd: project.path, ...options })),
    engine: () => indexedEngine(scratch),
  };
}

export const talk = (session) => session.prompt("Fix the retry loop").answer("It now backs off.");

export const idsOf = (effect) => effect.choices.map(({ id }) => id);

/** Takes one of an effect's choices, as a surface would. */
export function choose(engine, effect, id, input = {}) {
  expect(idsOf(effect)).toContain(id);
  return engine.perform({ ...effect.choices.find((choice) => choice.id === id).request, ...input });
}

/** Every file under a folder with its content, to show that nothing changed. */
export function snapshot(folder) {
  const names = fs.readdirSync(folder, { recursive: true, encoding: "utf8" }).sort();
  const contentOf = (file) => (fs.statSync(file).isFile() ? fs.readFileSync(file, "latin1") : null);
  return Object.fromEntries(names.map((name) => [name, contentOf(path.join(folder, name))]));
}
