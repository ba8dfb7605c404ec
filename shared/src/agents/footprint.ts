import type { Transcript } from "./agent";
import type { FileFacts } from "./folders";

/** The part of a `Transcript` that follows from its files. The first is the one to show. */
export function footprintOf(
  main: FileFacts,
  others: (FileFacts | undefined)[] = [],
): Pick<Transcript, "path" | "stamp" | "modifiedAtMs" | "sizeBytes"> {
  const whole = { ...main };
  for (const file of others) {
    if (!file) continue;
    whole.stamp += `|${file.stamp}`;
    whole.sizeBytes += file.sizeBytes;
    whole.modifiedAtMs = Math.max(whole.modifiedAtMs, file.modifiedAtMs);
  }
  return whole;
}
