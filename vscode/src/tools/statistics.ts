import type { StatsRequest } from "@leftoff/shared";
import * as vscode from "vscode";
import type { App } from "../app";
import { STATISTICS_COMMAND, statisticsPage } from "./statistics-page";

let tab: { panel: vscode.WebviewPanel; draw(): void } | undefined;

function openTab(): vscode.WebviewPanel {
  const options = { enableCommandUris: [STATISTICS_COMMAND], localResourceRoots: [] };
  const panel = vscode.window.createWebviewPanel(
    "leftoff.statistics",
    "Session Statistics",
    vscode.ViewColumn.Active,
    options,
  );
  const listener = vscode.window.onDidChangeActiveColorTheme(() => tab?.draw());
  panel.onDidDispose(() => {
    listener.dispose();
    tab = undefined;
  });
  return panel;
}

export async function showStatistics({ engine }: App, request: StatsRequest = {}): Promise<void> {
  const [stats, { agents }] = await Promise.all([engine.stats(request), engine.facets({})]);
  const panel = tab?.panel ?? openTab();
  const draw = (): void => {
    const { Light, HighContrastLight } = vscode.ColorThemeKind;
    const theme = [Light, HighContrastLight].includes(vscode.window.activeColorTheme.kind) ? "light" : "dark";
    panel.webview.html = statisticsPage({ stats, request, agents, theme });
  };
  tab = { panel, draw };
  draw();
  panel.reveal();
}
