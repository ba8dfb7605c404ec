import { execFileSync } from "node:child_process";
import * as wsl from "../../../shared/src/actions/resume/wsl";
import { scratchHome } from "../../support/scratch";

const windows = { platform: "win32", userHome: "C:\\Users\\dev", dataFolder: "", variables: { CODEX_HOME: "D:\\x" } };
const HOME = "\\\\wsl.localhost\\Ubuntu-24.04\\home\\dev\\.claude";
const ubuntu = wsl.distributionOf(HOME, windows);

test("knows a distribution by either name of its share, and only on Windows", () => {
  expect(ubuntu).toEqual({ name: "Ubuntu-24.04", share: "\\\\wsl.localhost\\Ubuntu-24.04" });
  expect(wsl.distributionOf("//WSL$/Debian/root/.codex", windows).name).toBe("Debian");
  expect(wsl.distributionOf("\\\\server\\share\\.claude", windows)).toBeUndefined();
  expect(wsl.distributionOf(HOME, { ...windows, platform: "linux" })).toBeUndefined();
});

test.each([
  ["/home/dev/my app", "\\\\wsl.localhost\\Ubuntu-24.04\\home\\dev\\my app"],
  ["/mnt/c/Users/dev/app", "C:\\Users\\dev\\app"],
])("translates %s both ways", (linux, onWindows) => {
  expect(wsl.toWindowsPath(linux, ubuntu)).toBe(onWindows);
  expect(wsl.toLinuxPath(onWindows)).toBe(linux);
});

test("judges the agent's home against the Linux user's, without Windows' variables", () => {
  const inside = wsl.environmentInside(HOME, ubuntu, windows);
  expect([inside.userHome, inside.variables]).toEqual(["\\\\wsl.localhost\\Ubuntu-24.04\\home\\dev", {}]);
});

test("resumes inside the distribution, with Linux paths and every argument intact", () => {
  const { stub, env } = scratchHome();
  const command = stub("agent", 'printf "%s\\n" "$CLAUDE_CONFIG_DIR" "$@"');
  const launch = {
    command,
    args: ["--resume", "it's $(id)", `${HOME}\\a.jsonl`],
    cwd: wsl.toWindowsPath("/home/dev/app", ubuntu),
    env: { CLAUDE_CONFIG_DIR: `${HOME} two` },
  };
  const inside = wsl.launchInside(launch, ubuntu, windows);
  expect(inside).toMatchObject({ command: "wsl.exe", cwd: "C:\\Users\\dev", env: {} });
  expect(inside.args.slice(0, -1)).toEqual([
    "--distribution",
    "Ubuntu-24.04",
    "--cd",
    "/home/dev/app",
    "--exec",
    "bash",
    "-lic",
  ]);
  expect(execFileSync("bash", ["-c", inside.args.at(-1)], { env, encoding: "utf8" })).toBe(
    "/home/dev/.claude two\n--resume\nit's $(id)\n/home/dev/.claude/a.jsonl\n",
  );
});
