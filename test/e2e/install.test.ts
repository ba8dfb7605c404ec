import { execaSync } from "execa";
import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { smallHistory } from "../cli/history";
import { git } from "../support/git";
import { ROOT, scratchFolder } from "../support/scratch";
import { KEYS, openTerminal } from "../support/terminal";
import { installed } from "./agents/install";

// Node 20 uses the packaged SQLite, and Node 22 its own.
const NODE_VERSIONS = ["20.19.0", "22.22.3"];
const INSTALL = ["install", "--no-audit", "--no-fund", "--prefer-offline"];

const nodeOf = (version) => fs.realpathSync(installed({ npmPackage: "node", version, program: "node" }));

function npm(version: string, cwd: string, args: string[]) {
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^npm_(config_(local_|global_)?prefix|package|lifecycle)/.test(name),
  );
  const PATH = [path.dirname(nodeOf(version)), process.env.PATH].join(path.delimiter);
  return execaSync("npm", args, { cwd, env: { ...Object.fromEntries(inherited), PATH }, extendEnv: false }).stdout;
}

/** A repository of the files as they are now, committed or not. */
function snapshot() {
  const folder = scratchFolder();
  for (const file of git(ROOT, ["ls-files", "-z", "--cached", "--others", "--exclude-standard"]).split("\0")) {
    if (file && fs.existsSync(path.join(ROOT, file))) fs.cpSync(path.join(ROOT, file), path.join(folder, file));
  }
  for (const args of [["init"], ["add", "--all"], ["commit", "--message", "Snapshot"]]) git(folder, args);
  return `git+${pathToFileURL(folder)}`;
}

function installGlobally(version: string, ...args: string[]) {
  const prefix = scratchFolder();
  npm(version, prefix, [...INSTALL, "--global", `--prefix=${prefix}`, ...args]);
  return path.join(prefix, "bin", "leftoff");
}

async function expectMainJob(version: string, command: string) {
  const history = smallHistory();
  const node = path.join(history.home, "bin", "node");
  fs.rmSync(node);
  fs.symlinkSync(nodeOf(version), node);
  const run = (program, ...args) => execaSync(program, args, { cwd: history.home, env: history.env, extendEnv: false });
  expect(run("node", "--version").stdout).toBe(`v${version}`);

  const found = run(command, "search", "econnreset", "--json");
  expect(found.stderr).toBe("");
  const [{ id }] = JSON.parse(found.stdout).sessions;
  expect(run(command, "resume", id).stdout).toBe(
    `claude ran in ${history.shop.path} with --resume ${history.retry.id}`,
  );

  const picker = openTerminal(history, command, ["catalogue"]);
  await picker.shows("Cache the catalogue");
  picker.type(KEYS.enter);
  await picker.shows("codex ran in");
}

let url, tarball;
beforeAll(() => {
  url = snapshot();
  const folder = scratchFolder();
  npm(NODE_VERSIONS[0], folder, ["pack", "--prefer-offline", url]);
  tarball = path.join(folder, fs.readdirSync(folder)[0]);
}, 600_000);

describe.each(NODE_VERSIONS)("on Node %s", (version) => {
  test("a global install from the tarball finds and resumes a session", async () => {
    await expectMainJob(version, installGlobally(version, tarball));
  });

  test("an install into a project from a git URL finds and resumes a session", async () => {
    const project = scratchFolder();
    fs.writeFileSync(path.join(project, "package.json"), "{}");
    npm(version, project, [...INSTALL, url]);
    await expectMainJob(version, path.join(project, "node_modules", ".bin", "leftoff"));
  }, 600_000);
});

test("a global install from a git URL works with --install-links, and without it names that flag", async () => {
  const [version] = NODE_VERSIONS;
  expect(() => installGlobally(version, url)).toThrow("add --install-links");
  await expectMainJob(version, installGlobally(version, "--install-links", url));
}, 600_000);
