import { oneLine, statsCharts, statsFacts, type Stats, type StatsRequest } from "@leftoff/shared";

const PERIODS = { "All Time": undefined, "This Month": "month", "This Week": "week", Today: "today" };

const STYLE = `
body { max-width: 1040px; margin: 0 auto; padding: 16px 32px 48px; }
h1 { font-size: 24px; font-weight: 600; margin: 12px 0; }
h2 { font-size: 13px; font-weight: 600; margin: 0 0 14px; }
nav { display: flex; flex-wrap: wrap; gap: 4px; margin-bottom: 6px; }
nav > * { padding: 3px 10px; border-radius: 12px; text-decoration: none; }
nav b { color: var(--vscode-button-foreground); background: var(--vscode-button-background); font-weight: normal; }
dl { display: grid; grid-template-columns: repeat(auto-fill, minmax(175px, 1fr)); gap: 16px 20px; margin: 24px 0 32px; }
dt { color: var(--vscode-descriptionForeground); font-size: 12px; }
dd { margin: 2px 0 0; font-size: 14px; font-weight: 600; overflow-wrap: anywhere; }
main { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(100%, 440px), 1fr)); gap: 32px 40px; }
svg { width: 100%; height: auto; max-width: 640px; }`;

function escapeHtml(text: string): string {
  return oneLine(text).replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`);
}

export const STATISTICS_COMMAND = "leftoff.showStatistics";

interface View {
  stats: Stats;
  request: StatsRequest;
  agents: { id: string; name: string }[];
  theme: "light" | "dark";
}

/** A page without scripts: its filters are links to the command that shows it. */
export function statisticsPage({ stats, request, agents, theme }: View): string {
  const tab = (title: string, field: "since" | "agent", value?: string): string => {
    const target = `command:${STATISTICS_COMMAND}?${encodeURIComponent(JSON.stringify([{ ...request, [field]: value }]))}`;
    return request[field] === value ? `<b>${escapeHtml(title)}</b>` : `<a href="${target}">${escapeHtml(title)}</a>`;
  };
  const agentTabs = [tab("All Agents", "agent"), ...agents.map(({ id, name }) => tab(name, "agent", id))];
  const facts = statsFacts(stats).map(
    ({ label, value }) => `<div><dt>${escapeHtml(label)}</dt><dd>${escapeHtml(value)}</dd></div>`,
  );
  const charts = statsCharts(stats, theme).map(
    ({ title, svg }) => `<section><h2>${escapeHtml(title)}</h2>${svg}</section>`,
  );
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>${STYLE}</style>
<h1>Statistics</h1>
<nav>${Object.entries(PERIODS)
    .map(([title, since]) => tab(title, "since", since))
    .join("")}</nav>
<nav>${agents.length > 1 ? agentTabs.join("") : ""}</nav>
<dl>${facts.join("")}</dl>
<main>${charts.join("")}</main>
</html>`;
}
