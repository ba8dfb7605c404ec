import { execFileSync } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { commandLine } from "../../../shared/src/base/shell";

/** Waits until `look` gives something, and returns that. */
export async function until(look, describe = () => "", timeoutMs = 150_000) {
  for (const deadline = Date.now() + timeoutMs; Date.now() < deadline; await sleep(150)) {
    const found = await look();
    if (found) return found;
  }
  throw new Error(`Timed out waiting for ${look}\n${describe()}`);
}

let opened = 0;

/** Runs a launch in a terminal of the tmux server on `socket`, by the same line that a user would be given. */
export function openTerminal(socket: string, env, launch) {
  const name = `terminal-${++opened}`;
  const tmux = (...args) =>
    execFileSync("tmux", ["-u", "-S", socket, "-f", "/dev/null", ...args], { env, encoding: "utf8", stdio: "pipe" });
  // Ctrl+C is for the program. The shell outlives it, so that the screen can still be read.
  const line = `trap : INT; ${commandLine(launch, "posix")}; code=$?; trap '' INT; echo "[ended with $code]"; read -r _`;
  tmux("new-session", "-d", "-s", name, "-x", "160", "-y", "50", "/bin/sh", "-c", line);

  const screen = () => tmux("capture-pane", "-p", "-J", "-S", "-200", "-t", `=${name}:`);
  const press = (...keys) => tmux("send-keys", "-t", `=${name}:`, ...keys);
  const shows = (text: string | RegExp) =>
    until(
      () => (typeof text === "string" ? screen().includes(text) : text.test(screen())),
      () => `${text}\n${screen()}`,
    );
  return {
    screen,
    press,
    shows,
    async say(text: string) {
      press("-l", text);
      await shows(text);
      // Enter that comes too soon after the text is taken as part of a paste.
      await sleep(600);
      press("Enter");
    },
    /** Quits as a user would, so that the program writes what it has and clears its signs of life. */
    async quit() {
      const ended = () => screen().includes("[ended with");
      await until(async () => ended() || (press("C-c"), await sleep(300), ended()), screen);
    },
  };
}
