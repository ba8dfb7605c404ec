import { liveByActivity } from "../activity";
import type { Agent } from "../agent";
import { replay } from "../replay";
import { discover } from "./discover";
import { fork } from "./fork";
import { defaultHome, homeVariables, namedHomes } from "./homes";
import { resume } from "./program";
import { readTextAt, threadsOf } from "./read";
import type { Build, Detail } from "./store";
import { HISTORY_TABLES } from "./tables";

type Reader = Omit<Agent<Detail>, "id" | "color"> & Required<Pick<Agent<Detail>, "resume" | "fork">>;

/** opencode, or an agent that is built from it and differs only in its name. */
export function opencodeBuild(build: Build): Reader {
  const { program } = build;
  return {
    ...build,
    defaultHomes: (environment) => [defaultHome(program, environment)],
    namedHomes: (environment) => namedHomes(program, environment),
    homeVariables: (home, environment) => homeVariables(program, home, environment),

    history: {
      files: ["session", "message", "part"].map((folder) => `storage/${folder}/*/*.json`),
      databases: [{ paths: [`${program}.db`, `${program}-*.db`], tables: HISTORY_TABLES }],
    },
    discover: (home, discovery) => discover(build, home, discovery),
    read: (transcript, cursor) => replay(threadsOf(transcript), cursor, transcript.sizeBytes),
    readTextAt,
    live: liveByActivity,

    resume,
    fork,
    start: (prompt) => ({ command: program, args: ["--prompt", prompt] }),
  };
}

export const opencode: Agent<Detail> = {
  ...opencodeBuild({ program: "opencode", name: "opencode" }),
  id: "opencode",
  color: "#B8860B",
};
