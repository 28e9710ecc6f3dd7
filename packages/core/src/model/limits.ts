/** Past one of these a file is refused by name, and the scan goes on. */
export const LIMITS = {
  fileBytes: 8 * 1024 * 1024,
  nesting: 1000,
  /** The same stack as the main thread's, so that the same nesting is refused. */
  threadStackMb: 1.15,
  parseSeconds: 10,
} as const;

export const TOO_DEEP = `it is nested too deeply (the limit is ${LIMITS.nesting} levels, or fewer if its parser gives up sooner)`;
export const TOO_SLOW = `parsing it took longer than the limit of ${LIMITS.parseSeconds} seconds`;
