import type { Engine } from "../api";

export type ToEngine =
  { call: number; method: keyof Engine; request: unknown; reportsProgress: boolean } | { abort: number };

export type FromEngine = { call: number } & (
  { result?: unknown } | { progress: unknown } | { error: { name: string; message: string; stack?: string } }
);
