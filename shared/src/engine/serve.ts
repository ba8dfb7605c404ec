import { setImmediate as afterWaitingMessages } from "node:timers/promises";
import type { CallOptions, Engine } from "../api";
import { messageOf } from "../base/errors";
import type { FromEngine, ToEngine } from "./protocol";

/** Answers the parent process's calls until it goes. */
export function serveEngine(engine: Engine): void {
  const running = new Map<number, AbortController>();
  const send = (message: FromEngine): void => void (process.connected && process.send?.(message));

  process.on("message", async (message: ToEngine) => {
    if ("abort" in message) return running.get(message.abort)?.abort();
    const { call, method, request, reportsProgress } = message;
    const controller = new AbortController();
    running.set(call, controller);
    const options: CallOptions<unknown> = {
      signal: controller.signal,
      onProgress: reportsProgress ? (progress) => send({ call, progress }) : undefined,
    };
    try {
      // Keystrokes that queued up behind a slow call have all been superseded but the last.
      await afterWaitingMessages(undefined, options);
      send({ call, result: await Reflect.apply(engine[method], engine, [request, options]) });
    } catch (error) {
      const { name = "Error", stack } = error as Partial<Error>;
      send({ call, error: { name, message: messageOf(error), stack } });
    } finally {
      running.delete(call);
    }
  });
  process.once("disconnect", () => void engine.close().finally(() => process.exit()));
}
