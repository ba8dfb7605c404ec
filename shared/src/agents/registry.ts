import { acp } from "./acp";
import type { Agent } from "./agent";
import { claude } from "./claude";
import { codex } from "./codex";
import { copilot } from "./copilot";
import { gemini } from "./gemini";
import { kradAcp } from "./krad/acp";
import { gateway } from "./krad/gateway";
import { opencode } from "./opencode";
import { pi } from "./pi";

export const AGENTS: readonly Agent[] = [claude, codex, opencode, gemini, copilot, pi, gateway, acp, kradAcp];

export function agentById(id: string): Agent | undefined {
  return AGENTS.find((agent) => agent.id === id);
}
