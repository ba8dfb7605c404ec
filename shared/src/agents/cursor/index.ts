/** Cursor has three stores: the editor's database, one database for each chat of the command line, and transcripts. */
import path from "node:path";
import { expandPath } from "../../base/environment";
import type { Agent } from "../agent";
import { editorUserFolders } from "../editor-folders";
import { hasMoved } from "../folders";
import { replay } from "../replay";
import { readChat, readTextAt } from "./bubbles";
import { discoverChats, EDITOR_DATABASES } from "./chats";
import { discoverStores, STORE_DATABASE, storeThreads } from "./stores";
import { type TranscriptDetail, discoverTranscripts, transcriptThreads } from "./transcripts";

const PROGRAM = "cursor-agent";

export const cursor: Agent<"editor" | "store" | TranscriptDetail> = {
  id: "cursor",
  name: "Cursor",
  color: "#7A8699",
  program: PROGRAM,

  defaultHomes: (environment) => [
    ...editorUserFolders(environment, ["Cursor"]),
    path.join(environment.userHome, ".cursor"),
    path.join(environment.variables.XDG_CONFIG_HOME || path.join(environment.userHome, ".config"), "cursor"),
  ],
  namedHomes: ({ variables: { CURSOR_CONFIG_DIR: named }, userHome }) => (named ? [expandPath(named, userHome)] : []),
  homeVariables: (home, { userHome, variables }): Record<string, string> =>
    home === path.join(userHome, ".cursor") && !variables.CURSOR_CONFIG_DIR ? {} : { CURSOR_CONFIG_DIR: home },

  history: {
    files: [
      "projects/*/agent-transcripts/**.jsonl",
      "projects/*/agent-transcripts/**.txt",
      "workspaceStorage/*/workspace.json",
      "chats/*/*/meta.json",
    ],
    databases: [...EDITOR_DATABASES, STORE_DATABASE],
  },
  discover: async (home, discovery) => [
    ...(await discoverChats(home, discovery)),
    ...discoverStores(home, discovery),
    ...discoverTranscripts(home, discovery),
  ],
  async *read(transcript, position) {
    const { detail, sizeBytes } = transcript;
    if (detail === "editor") yield* replay([{ key: "", read: () => readChat(transcript) }], position, sizeBytes);
    else if (detail === "store") yield* replay(await storeThreads(transcript), position, sizeBytes);
    else yield* replay(transcriptThreads(transcript, detail), position, sizeBytes);
  },
  readTextAt,

  editorOf: ({ detail }) => (detail === "store" ? undefined : { name: "Cursor", scheme: "cursor" }),
  async resume(target) {
    const { id, detail } = target.transcript;
    if (detail !== "store") return { refused: "Cursor's command line resumes only the chats that it began." };
    if (hasMoved(target)) return { refused: "Cursor resumes a chat only in the folder where it began." };
    if (id.startsWith("-")) return { refused: "Cursor would not accept this chat's id." };
    return { command: PROGRAM, args: ["--resume", id] };
  },
};
