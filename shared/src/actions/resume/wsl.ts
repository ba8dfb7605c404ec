import path from "node:path";
import type { Launch } from "../../api";
import type { Environment } from "../../base/environment";
import { quote } from "../../base/shell";

const SHARE = /^[\\/]{2}wsl(?:\.localhost|\$)[\\/]([^\\/]+)(.*)$/i;

/** A WSL distribution, as seen from Windows. */
export interface Distribution {
  name: string;
  /** Its root, such as `\\wsl.localhost\Ubuntu`. */
  share: string;
}

/** The distribution whose agent wrote this home. A Windows agent that worked on a share is still a Windows program. */
export function distributionOf(home: string, { platform }: Environment): Distribution | undefined {
  const [, name, rest = ""] = (platform === "win32" && SHARE.exec(home)) || [];
  return name ? { name, share: home.slice(0, home.length - rest.length) } : undefined;
}

export function toLinuxPath(file: string): string {
  const inShare = SHARE.exec(file)?.[2];
  const linux = inShare ?? file.replace(/^([a-z]):(?=[\\/])/i, (_, drive: string) => `/mnt/${drive.toLowerCase()}`);
  return linux === file ? file : linux.replaceAll("\\", "/") || "/";
}

export function toWindowsPath(file: string, { share }: Distribution): string {
  if (!file.startsWith("/") || SHARE.test(file)) return file;
  const [, drive, rest = ""] = /^\/mnt\/([a-z])(\/.*)?$/.exec(file) ?? [];
  return drive ? path.win32.join(`${drive.toUpperCase()}:\\`, rest) : path.win32.join(share, file);
}

/** The environment of the Linux user who owns this home, so that the agent's default home is recognised. */
export function environmentInside(home: string, distribution: Distribution, environment: Environment): Environment {
  const userHome = /^\/(?:home\/[^/]+|root)(?=\/|$)/.exec(toLinuxPath(home))?.[0] ?? "/";
  return { ...environment, variables: {}, userHome: toWindowsPath(userHome, distribution) };
}

/** The same launch, run inside the distribution by a login shell, which knows where the agent is installed. */
export function launchInside(launch: Launch, { name }: Distribution, { userHome }: Environment): Launch {
  const variables = Object.entries(launch.env).map(([key, value]) => `${key}=${quote(toLinuxPath(value), "posix")}`);
  const words = [launch.command, ...launch.args.map((word) => (SHARE.test(word) ? toLinuxPath(word) : word))];
  const line = [...variables, ...words.map((word) => quote(word, "posix"))].join(" ");
  const args = ["--distribution", name, "--cd", toLinuxPath(launch.cwd), "--exec", "bash", "-lic", line];
  return { command: "wsl.exe", args, cwd: userHome, env: {} };
}
