import { type Environment, environmentOf } from "@leftoff/shared";
import os from "node:os";

/** Raycast's own environment, with the user's shell, and without the Node settings that are meant for extensions. */
export function userEnvironment(): Environment {
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith("NODE_"));
  return environmentOf({
    ...Object.fromEntries(inherited),
    SHELL: process.env.SHELL || os.userInfo().shell || undefined,
  });
}
