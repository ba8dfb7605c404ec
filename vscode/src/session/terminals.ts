import { environmentOf, truncate, whereabouts, type Launch, type Session, type SessionRef } from "@leftoff/shared";
import * as vscode from "vscode";
import { inert } from "../ui/inert";
import { typedLine } from "./typed-line";

interface Resumed {
  session: SessionRef;
  /** Known only where the agent is the terminal's own process, or its shell reports commands. */
  isRunning: boolean;
}

/** This window's terminals, and which sessions run in them. */
export class Terminals implements vscode.Disposable {
  private readonly resumed = new Map<vscode.Terminal, Resumed>();
  private readonly placesByPid = new Map<number, string | undefined>();
  private readonly listeners = vscode.Disposable.from(
    vscode.window.onDidStartTerminalShellExecution(({ terminal }) => {
      const resumed = this.resumed.get(terminal);
      if (resumed) resumed.isRunning = true;
    }),
    vscode.window.onDidEndTerminalShellExecution(
      ({ terminal }) => this.resumed.get(terminal)?.isRunning && this.resumed.delete(terminal),
    ),
    vscode.window.onDidCloseTerminal((terminal) => this.resumed.delete(terminal)),
  );

  start(title: string, launch: Launch, session?: SessionRef): void {
    const line = typedLine(launch, vscode.env.shell);
    const terminal = vscode.window.createTerminal({
      // The editor fills in `${…}` in a terminal's name.
      name: inert(truncate(title, 40)).replaceAll("${", "$\u2060{"),
      iconPath: new vscode.ThemeIcon("comment-discussion"),
      cwd: vscode.Uri.file(launch.cwd),
      ...(!line && { shellPath: launch.command, shellArgs: launch.args, env: launch.env, isTransient: true }),
    });
    if (session) this.resumed.set(terminal, { session, isRunning: !line });
    if (line) terminal.sendText(line);
    terminal.show();
  }

  /** The terminal in which Leftoff resumed this session, while the agent is still running there. */
  running({ agent, id }: SessionRef): vscode.Terminal | undefined {
    return [...this.resumed].find(
      ([, { session, isRunning }]) => isRunning && session.agent === agent && session.id === id,
    )?.[0];
  }

  /** The terminal whose process is one of these. */
  async holding(pids: number[]): Promise<vscode.Terminal | undefined> {
    const { terminals } = vscode.window;
    const terminalPids = await Promise.all(terminals.map((terminal) => terminal.processId));
    return terminals[terminalPids.findIndex((pid) => pid !== undefined && pids.includes(pid))];
  }

  /** "in this window", "in tmux", "elsewhere"; nothing until `locate` has found out. */
  whereIs(session: Session): string | undefined {
    if (this.running(session)) return "in this window";
    return session.live && session.livePid ? this.placesByPid.get(session.livePid) : undefined;
  }

  /** Looks up the live sessions that are new to it, and says whether there were any. */
  async locate(sessions: Session[]): Promise<boolean> {
    const unknown = sessions.flatMap(({ livePid }) => (livePid && !this.placesByPid.has(livePid) ? livePid : []));
    for (const pid of unknown) this.placesByPid.set(pid, undefined);
    for (const pid of unknown) {
      const { pids, host } = await whereabouts(pid, environmentOf());
      const isHere = pids.includes(process.pid) || (await this.holding(pids));
      const elsewhere = host === "VS Code" || !host ? "elsewhere" : `in ${host}`;
      // Without its ancestors, as on Windows, a process could be anywhere.
      this.placesByPid.set(pid, isHere ? "in this window" : pids.length > 1 ? elsewhere : undefined);
    }
    return unknown.length > 0;
  }

  dispose(): void {
    this.listeners.dispose();
  }
}
