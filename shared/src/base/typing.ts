/** Text typed ahead of the shell's prompt is cut at 1,024 bytes on macOS. */
const MAX_TYPED_BYTES = 1000;

/** Whether a line survives being typed at a prompt. A line editor acts on tabs and control characters even between quotes. */
export function canBeTyped(line: string): boolean {
  return Buffer.byteLength(line) <= MAX_TYPED_BYTES && !/\p{Cc}/u.test(line);
}
