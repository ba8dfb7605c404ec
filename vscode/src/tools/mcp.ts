import * as vscode from "vscode";
import { workspaceFolders } from "../app";

interface CursorApi {
  mcp?: {
    registerServer(config: {
      name: string;
      server: { command: string; args: string[]; env: Record<string, string> };
    }): void;
    unregisterServer(name: string): void;
  };
}

/** Offers the bundled MCP server to the editor's own agent, where the editor has an API for that. */
export function registerMcpServer(context: vscode.ExtensionContext): vscode.Disposable {
  const command = process.execPath;
  const args = [context.asAbsolutePath("dist/mcp-server.js"), ...workspaceFolders().slice(0, 1)];
  const env = { ELECTRON_RUN_AS_NODE: "1" };
  const cursor = (Reflect.get(vscode, "cursor") as CursorApi | undefined)?.mcp;
  if (cursor) {
    cursor.registerServer({ name: "leftoff", server: { command, args, env } });
    return { dispose: () => cursor.unregisterServer("leftoff") };
  }
  const { version } = context.extension.packageJSON;
  const provider = {
    provideMcpServerDefinitions: () => [new vscode.McpStdioServerDefinition("Leftoff", command, args, env, version)],
  };
  return vscode.lm?.registerMcpServerDefinitionProvider?.("leftoff", provider) ?? vscode.Disposable.from();
}
