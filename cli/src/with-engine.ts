import { openEngine, type Engine, type EngineOptions } from "@leftoff/shared";

export async function withEngine(options: EngineOptions, work: (engine: Engine) => Promise<void>): Promise<void> {
  const engine = openEngine(options);
  try {
    await work(engine);
  } finally {
    await engine.close();
  }
}
