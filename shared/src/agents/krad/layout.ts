/** Krad ADE's chats carry no time, title or folder. `layout.json` has the last two. */
import path from "node:path";
import type { Agent, Discovery } from "../agent";
import type { Facts } from "../entries";
import { inside, statFile } from "../folders";
import { type Json, asObject, asObjects, asText, readObject } from "../json";

export interface Chat {
  environment?: string;
  node: string;
  /** The session id of the agent that runs it. */
  resume?: string;
  facts: Facts;
}

export const kradHomes: Pick<Agent, "defaultHomes" | "namedHomes"> = {
  defaultHomes: ({ userHome, platform, variables }) => [
    path.join(userHome, ".config", "krad-ade"),
    ...(platform === "win32"
      ? [path.join(variables.APPDATA ?? path.join(userHome, "AppData", "Roaming"), "krad-ade")]
      : []),
  ],
  namedHomes: ({ variables }) =>
    variables.XDG_CONFIG_HOME ? [path.resolve(variables.XDG_CONFIG_HOME, "krad-ade")] : [],
};

export async function chatsIn(home: string, discovery: Discovery): Promise<Chat[]> {
  const file = statFile(inside(home, "layout.json"), discovery);
  const chats =
    file &&
    (await discovery.remember(file.path, file.stamp, async () =>
      asObjects(readObject(file.path).environments).flatMap(chatsOf),
    ));
  return chats ?? [];
}

function chatsOf(environment: Json): Chat[] {
  const chatOf = (item: Json, groupId: unknown, archived: boolean): Chat => {
    const group = asObjects(environment.groups).find(({ id }) => id === groupId);
    const facts = {
      title: asText(item.title),
      cwd: asText(group?.root),
      branch: asText(asObject(group?.worktree).branch),
      archived,
    };
    const node = item.terminal ?? item.id;
    return {
      environment: asText(environment.name),
      node: typeof node === "number" ? `${node}` : (asText(node) ?? ""),
      resume: asText(item.resume),
      facts,
    };
  };
  const archive = asObject(environment.archive);
  return [
    ...asObjects(environment.nodes).map((node) => chatOf(node, node.group, false)),
    ...asObjects(archive.sessions).flatMap(({ chats, workers, group }) =>
      [...asObjects(chats), ...asObjects(workers)].map((chat) => chatOf(chat, group, true)),
    ),
    ...asObjects(archive.chats).map(({ chat, group }) => chatOf(asObject(chat), group, true)),
  ];
}
