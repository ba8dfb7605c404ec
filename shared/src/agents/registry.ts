import type { Agent } from "./agent";
import { claude } from "./claude";
import { codex } from "./codex";

export const AGENTS: readonly Agent[] = [claude, codex];

export function agentById(id: string): Agent | undefined {
  return AGENTS.find((agent) => agent.id === id);
}
