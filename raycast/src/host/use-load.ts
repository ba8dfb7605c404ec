import { usePromise } from "@raycast/utils";
import { useEffect, useState } from "react";

export interface Loaded<Value> {
  /** The last value stays while the next one loads. */
  data: Value | undefined;
  error: Error | undefined;
  isLoading: boolean;
  revalidate(): void;
}

/** Loads again whenever `inputs` change in value. A fault is left for the view to show. */
export function useLoad<Value>(load: () => Promise<Value>, inputs: unknown[], execute = true): Loaded<Value> {
  const loadOn: (key: string) => Promise<Value> = load;
  return usePromise(loadOn, [JSON.stringify(inputs)], { execute, onError: () => {} }) as Loaded<Value>;
}

/** True once the component has stayed for a moment, so that rows passed with the arrow keys start no program. */
export function useLingered(delayMs = 150): boolean {
  const [lingered, setLingered] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setLingered(true), delayMs);
    return () => clearTimeout(timer);
  }, [delayMs]);
  return lingered;
}
