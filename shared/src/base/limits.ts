/** docs/privacy.md and docs/search.md state these. */
export const LIMITS = {
  lineBytes: 64 * 2 ** 20,
  /** Of one message. The rest is neither searched nor shown. */
  messageLength: 4_000_000,
  queryLength: 10_000,
  /** Of the values inside one tool call. */
  nesting: 64,
} as const;
