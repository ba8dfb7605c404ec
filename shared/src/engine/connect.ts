import type { ResultPromise } from "execa";
import type { CallOptions, Engine, EngineOptions } from "../api";
import { environmentOf } from "../base/environment";
import { LeftoffError } from "../base/errors";
import { startHelper } from "./helper-process";
import type { FromEngine, ToEngine } from "./protocol";

interface Waiting {
  resolve(result: unknown): void;
  reject(error: unknown): void;
  onProgress?(progress: unknown): void;
}

/** The engine, in a child process that starts at the first call, and again after it dies. */
export function connectEngine({ env, helperScript }: EngineOptions): Engine {
  const waiting = new Map<number, Waiting>();
  let child: Promise<{ helper: ResultPromise }> | undefined;
  let calls = 0;

  function receive(message: FromEngine): void {
    const caller = waiting.get(message.call);
    if ("progress" in message) return caller?.onProgress?.(message.progress);
    waiting.delete(message.call);
    if (!("error" in message)) return caller?.resolve(message.result);
    const { name, message: text, stack } = message.error;
    caller?.reject(name === "LeftoffError" ? new LeftoffError(text) : Object.assign(new Error(text), { name, stack }));
  }

  async function start(): Promise<{ helper: ResultPromise }> {
    // Advanced serialization needs both sides to run the same V8, and execa would keep every message.
    const options = {
      ipc: true,
      serialization: "json",
      buffer: { ipc: false, stderr: true },
      stdin: "ignore",
      stdout: "ignore",
    } as const;
    const { helper } = await startHelper(helperScript, "serve", environmentOf(env), options);
    helper.on("message", (message) => receive(message as FromEngine));
    void helper.then(({ stderr }) => {
      child = undefined;
      const fault = new LeftoffError("Leftoff's search process stopped. Try again, and it will restart.", {
        cause: stderr,
      });
      for (const caller of waiting.values()) caller.reject(fault);
      waiting.clear();
    });
    return { helper };
  }

  async function send(message: ToEngine): Promise<void> {
    // A failure to send means that the process has died, which fails the call.
    (await (child ??= start())).helper.send(message, () => {});
  }

  function call(
    method: keyof Engine,
    request: unknown,
    { signal, onProgress }: CallOptions<unknown> = {},
  ): Promise<unknown> {
    const id = ++calls;
    const abort = (): void => {
      waiting.get(id)?.reject(signal?.reason);
      if (waiting.delete(id)) void send({ abort: id });
    };
    signal?.addEventListener("abort", abort);
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      waiting.set(id, { resolve, reject, onProgress });
      send({ call: id, method, request, reportsProgress: Boolean(onProgress) }).catch(reject);
    }).finally(() => signal?.removeEventListener("abort", abort));
  }

  async function close(): Promise<void> {
    const { helper } = (await child) ?? {};
    if (helper?.connected) helper.disconnect();
    await helper;
  }

  return new Proxy({} as Engine, {
    get: (_engine, method) =>
      // Without a "then", the engine can itself be awaited.
      typeof method !== "string" || method === "then"
        ? undefined
        : method === "close"
          ? close
          : call.bind(undefined, method as keyof Engine),
  });
}
