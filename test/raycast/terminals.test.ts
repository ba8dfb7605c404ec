import { ChildProcess } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { environmentOf } from "@leftoff/shared";
import { execa } from "execa";
import { parse } from "yaml";
import { userEnvironment } from "../../raycast/src/host/environment";
import { openTerminal } from "../../raycast/src/launch/open-terminal";
import { macVariables } from "./double/rules";
import { host, raycastAt, recorder } from "./support";

const AWKWARD = `-it's a "café" $HOME; $(touch pwned) \`x\` \\ & {command} !1`;
const ARGS = ["--resume", `a b'"$(touch pwned)`];

function setUp(preferences, folder = AWKWARD) {
  const home = raycastAt();
  host.preferences = preferences;
  const cwd = path.dirname(home.write(path.join("code", folder, "file"), ""));
  const agent = recorder(home, "agent");
  const launch = { command: path.join(home.home, "bin/agent"), args: ARGS, cwd, env: { AGENT_HOME: "/a b/$c" } };
  return {
    ...home,
    launch,
    agent,
    start: (platform = "darwin") => openTerminal(launch, { ...environmentOf(home.env), platform }),
    /** Plays the terminal: runs what it was handed, and expects the agent to start exactly as asked. */
    async expectAgentFrom([program, ...args]) {
      await execa(program, args, { cwd: home.home, env: home.env, extendEnv: false, stdin: "ignore", detached: true });
      expect(agent()).toMatchObject([{ args: ARGS, cwd, env: launch.env }]);
      expect(
        fs.readdirSync(home.home, { recursive: true }).filter((name) => name.endsWith("/pwned") || name === "pwned"),
      ).toEqual([]);
    },
  };
}

test.each([
  ["terminal", "Terminal"],
  ["iterm", "iTerm"],
  ["ghostty", "Ghostty"],
])("%s gets the command as an argument of its script", async (terminal, app) => {
  const world = setUp({ terminal });
  await world.start();
  const [, script, line] = world.osascript()[0].args;
  expect(script).toContain(`tell application "${app}"`);
  expect(script).not.toContain("café");
  await world.expectAgentFrom(["bash", "-c", line]);
});

test.each([
  ["kitty", (cwd) => ["kitty", "--args", "--directory", cwd]],
  ["wezterm", (cwd) => ["WezTerm", "--args", "start", "--cwd", cwd, "--"]],
  ["alacritty", (cwd) => ["Alacritty", "--args", "--working-directory", cwd, "-e"]],
])("%s starts a login shell in the folder", async (terminal, flagsFor) => {
  const world = setUp({ terminal });
  await world.start();
  const flags = ["-na", ...flagsFor(world.launch.cwd)];
  const { args } = world.open()[0];
  expect(args.slice(0, flags.length + 3)).toEqual([...flags, "/bin/bash", "-l", "-i"]);
  await world.expectAgentFrom(args.slice(flags.length));
});

test("a Ghostty without AppleScript is started as a second instance", async () => {
  const world = setUp({ terminal: "ghostty" });
  world.stub("osascript", "exit 1");
  await world.start();
  const { args } = world.open()[0];
  expect(args.slice(0, 5)).toEqual(["-na", "Ghostty", "--args", `--working-directory=${world.launch.cwd}`, "-e"]);
  await world.expectAgentFrom(args.slice(5));
});

test("Ghostty is typed nothing but ASCII, and each launch has a file of its own that removes itself", async () => {
  const world = setUp({ terminal: "ghostty" });
  await world.start();
  const { cwd } = world.launch;
  world.launch.cwd = `${cwd}/“gone”`;
  await world.start();
  world.launch.cwd = cwd;
  const [first, second] = world.typed();
  expect(first + second).toMatch(/^\p{ASCII}+$/u);
  await world.expectAgentFrom(["bash", "-c", first]);
  expect([first, second].map((line) => fs.existsSync(line.replace("source ", "")))).toEqual([false, true]);
});

test("Warp gets a launch configuration", async () => {
  const world = setUp({ terminal: "warp" });
  await world.start();
  const file = path.join(world.home, ".warp/launch_configurations/leftoff.yaml");
  const { layout } = parse(fs.readFileSync(file, "utf8")).windows[0].tabs[0];
  expect(layout.cwd).toBe(world.launch.cwd);
  expect(world.open()[0].args).toEqual(["warp://launch/leftoff"]);
  await world.expectAgentFrom(["bash", "-c", layout.commands[0].exec]);
});

test.each([
  ["control characters", "tab\there\nand \x03 more"],
  ["more than a terminal takes", Array(6).fill("long".repeat(50)).join("/")],
])("a line with %s is not typed", async (_, folder) => {
  const world = setUp({ terminal: "terminal" }, folder);
  await world.start();
  expect(world.typed()[0]).toMatch(/^source \S+$/);
  await world.expectAgentFrom(["bash", "-c", world.typed()[0]]);
});

test("a custom command gets the folder and the program as whole words", async () => {
  const world = setUp({ terminal: "custom", customCommand: `'my term' --cd={cwd} -e {command}` });
  const calls = recorder(world, "my term");
  await world.start();
  while (calls().length === 0) await new Promise((resolve) => setTimeout(resolve, 20));
  const { args } = calls()[0];
  expect(args.slice(0, 2)).toEqual([`--cd=${world.launch.cwd}`, "-e"]);
  await world.expectAgentFrom(args.slice(2));
});

test("on Windows, a custom command's program may be a path with backslashes", async () => {
  const world = setUp({ terminal: "custom" });
  const calls = recorder(world, "term");
  host.preferences.customCommand = `${path.join(world.home, "bin/term").replaceAll("/", "\\")} -e {command}`;
  await world.start("win32");
  while (calls().length === 0) await new Promise((resolve) => setTimeout(resolve, 20));
  expect(calls()[0].args[0]).toBe("-e");
});

test.each([
  ["", /needs a program, and then \{command\}/],
  ["term -e", /needs a program, and then \{command\}/],
  ["no-such-terminal {command}", /no-such-terminal was not found/],
  ["'open {command}", /Cannot open your terminal/],
])("the custom command %j is refused with the reason", async (customCommand, reason) => {
  await expect(setUp({ terminal: "custom", customCommand }).start()).rejects.toThrow(reason);
});

test.each(["wt.exe", "conhost.exe"])("on Windows, %s gets an encoded PowerShell command", async (program) => {
  const world = setUp({});
  const calls = recorder(world, program);
  world.launch.cwd = "C:\\it's; $here";
  await world.start("win32");
  while (calls().length === 0) await new Promise((resolve) => setTimeout(resolve, 20));
  const { args } = calls()[0];
  expect(args.join(" ")).toMatch(
    /^(-w 0 new-tab )?C:\\Windows\\System32\\\S+\\powershell.exe -NoExit -EncodedCommand [\w+/=]+$/,
  );
  expect(Buffer.from(args.at(-1), "base64").toString("utf16le")).toContain(
    `Set-Location -LiteralPath 'C:\\it''s; $here'`,
  );
});

test("Windows Terminal opens a window of its own when that is preferred", async () => {
  const world = setUp({ openIn: "window" });
  const calls = recorder(world, "wt.exe");
  await world.start("win32");
  while (calls().length === 0) await new Promise((resolve) => setTimeout(resolve, 20));
  expect(calls()[0].args.slice(0, 3)).toEqual(["-w", "new", "new-tab"]);
});

test("on Windows, the terminal's window is not hidden", async () => {
  const world = setUp({});
  world.stub("wt.exe", "");
  const spawn = jest.spyOn(ChildProcess.prototype, "spawn");
  await world.start("win32");
  const calls = spawn.mock.calls.flat().filter(({ file }) => file === "wt.exe");
  spawn.mockRestore();
  expect(calls.map(({ windowsHide }) => windowsHide)).toEqual([false]);
});

test("Automatic takes an installed terminal, else Terminal", async () => {
  const world = setUp({ terminal: "automatic" });
  expect(await world.start()).toBe("Terminal");
  host.applications = [{ name: "kitty", bundleId: "net.kovidgoyal.kitty", path: "/Applications/kitty.app" }];
  expect(await world.start()).toBe("kitty");
});

test("a terminal of the other system is refused", async () => {
  await expect(setUp({ terminal: "iterm" }).start("win32")).rejects.toThrow(/Choose Automatic or Custom Command/);
});

test.each(["terminal", "iterm", "ghostty"])("a refused permission for %s says where to grant it", async (terminal) => {
  const world = setUp({ terminal });
  world.stub("osascript", "echo 'Not authorized to send Apple events to Terminal. (-1743)' >&2; exit 1");
  await expect(world.start()).rejects.toThrow(/Cannot open \w+: .*Privacy & Security > Automation/);
  expect(world.open()).toEqual([]);
});

test("Raycast's own variables and its locale do not reach the terminal", async () => {
  const world = setUp({ terminal: "kitty" });
  process.env.NODE_ENV = "development";
  await openTerminal(world.launch, userEnvironment());
  const names = Object.keys(world.open()[0].env);
  expect(names.filter((name) => name in macVariables(world.home))).toEqual(["HOME"]);
});
