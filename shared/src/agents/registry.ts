import type { Agent } from "./agent";

export const AGENTS: readonly Agent[] = [];

export function agentById(id: string): Agent | undefined {
  return AGENTS.find((agent) => agent.id === id);
}
