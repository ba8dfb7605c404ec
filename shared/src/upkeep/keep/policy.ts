import type { Agent } from "../../agents/agent";
import type { Config } from "../../base/config";

export type KeepPolicy = { keep: "off" } | { keep: "all" | "marked"; limitDays: number };

/** Someone who shortened the agent's limit wants history gone sooner, so only what they mark is kept. */
export async function keepPolicy({ retention }: Agent, home: string, { keep }: Config): Promise<KeepPolicy> {
  if (!retention || keep === "off") return { keep: "off" };
  const limitDays = await retention.days(home);
  if (limitDays === null) return { keep: "off" };
  return { keep: keep ?? (limitDays < retention.defaultDays ? "marked" : "all"), limitDays };
}
