import { setTimeout } from 'node:timers/promises';

const FIRST_BACK_OFF_MS = 500;
const LONGEST_BACK_OFF_MS = 30_000;
const LONGEST_ASKED_MS = 300_000;
/** With no answer between them, this many pauses show that waiting will not help. Back-offs then span two minutes. */
const MOST_PAUSES = 9;
const LEAST_GAP_MS = 50;

/** How long to wait before retry number `attempt`, counted from 0. */
export function waitBefore(attempt: number, retryAfter: string | null | undefined): number {
  const asked = /^[\d.]+$/.test(retryAfter ?? '')
    ? Number(retryAfter) * 1000
    : Date.parse(retryAfter ?? '') - Date.now();
  if (!Number.isNaN(asked)) return Math.min(LONGEST_ASKED_MS, Math.max(0, asked));
  return Math.min(LONGEST_BACK_OFF_MS, FIRST_BACK_OFF_MS * 2 ** attempt * (1 + Math.random() / 4));
}

export const pause = (ms: number, signal: AbortSignal): Promise<void> =>
  setTimeout(ms, undefined, { signal }).catch(() => undefined);

/** Slows all requests down together when the provider says that they come too fast, and speeds them up again. */
export class Pace {
  private nextAt = 0;
  private gap = 0;
  private pausedAt = -1;
  private pauses = 0;
  private waited = 0;

  constructor(private readonly signal: AbortSignal) {}

  /** Resolves, to the time, when a request may start. */
  async turn(): Promise<number> {
    while (performance.now() < this.nextAt && !this.signal.aborted)
      await pause(this.nextAt - performance.now(), this.signal);
    this.nextAt = performance.now() + this.gap;
    return performance.now();
  }

  answered(): void {
    [this.pauses, this.waited] = [0, 0];
    this.gap *= 0.9;
  }

  /** Returns the wait, or undefined if it is hopeless. */
  limited(startedAt: number, retryAfter: string | null | undefined): number | undefined {
    // Requests that were already on their way say nothing new.
    const isNew = startedAt > this.pausedAt;
    if (this.pauses >= MOST_PAUSES || (isNew && this.waited >= LONGEST_ASKED_MS)) return undefined;
    const attempt = isNew ? this.pauses++ : 0;
    // Some servers round their wait down to nothing.
    const wait = waitBefore(attempt, retryAfter) || waitBefore(attempt, undefined);
    this.nextAt = Math.max(this.nextAt, performance.now() + wait);
    if (!isNew) return 0;
    this.pausedAt = performance.now();
    this.waited += wait;
    this.gap = Math.min(wait, Math.max(LEAST_GAP_MS, this.gap * 2));
    return wait;
  }
}
