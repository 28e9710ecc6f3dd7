import type { Place } from './test-case.ts';

export const CHANGES = ['made true', 'made false', 'removed', 'reversed'] as const;

/** One way in which a guard was made to let through. Tests are given by id. */
export interface Trial {
  change: (typeof CHANGES)[number];
  /** The part of its condition that was changed, if not all of it: its code, or without source its place. */
  part?: { code?: string; at?: string };
  reachedBy: string[];
  killedBy: string[];
  /** Every test of `reachedBy` that is not in `killedBy` is known to have passed, and no unknown test failed. */
  isComplete: boolean;
}

/** A condition or call in production code that denies. One without trials was not tried, or gave no result. */
export interface Guard extends Place {
  /** Its first line. Absent with `noSource`. */
  code?: string;
  /** Unchanged when lines move. */
  key: string;
  trials: Trial[];
}

export interface MutantCounts {
  reached?: number;
  killed?: number;
}
