import type { Place } from './test-case.ts';

/** One way in which a guard was made to let through. Tests are given by id. */
export interface Trial {
  /** What was done to the guard, as a clause: "can be made false". */
  change: string;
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

type Among = (id: string) => boolean;

/** A change that some of these tests ran into, and that none of them noticed. */
export function unnoticed({ trials }: Guard, isAmong: Among): Trial | undefined {
  return trials.find(
    ({ isComplete, reachedBy, killedBy }) => isComplete && reachedBy.some(isAmong) && !killedBy.some(isAmong),
  );
}

export type Defence = 'defended' | 'unproven' | 'unknown';

/** What some tests together do for a guard. Undefined if none of them is known to reach it. */
export function defenceOf(guard: Guard, isAmong: Among): Defence | undefined {
  const met = guard.trials.filter(({ reachedBy, killedBy }) => reachedBy.some(isAmong) || killedBy.some(isAmong));
  if (met.length === 0) return undefined;
  if (unnoticed(guard, isAmong)) return 'unproven';
  return met.every(({ killedBy }) => killedBy.some(isAmong)) ? 'defended' : 'unknown';
}

/** One test need not notice every change to defend a guard. */
export function defenceBy(guard: Guard, id: string): Defence | undefined {
  return guard.trials.some(({ killedBy }) => killedBy.includes(id))
    ? 'defended'
    : defenceOf(guard, (each) => each === id);
}

export function defenceText(defences: readonly Defence[]): string {
  const count = (kind: Defence): number => defences.filter((each) => each === kind).length;
  const [known, unknown] = [defences.length - count('unknown'), count('unknown')];
  return `defends ${count('defended')} of ${known} guard${known === 1 ? '' : 's'}${unknown > 0 ? `; ${unknown} more unknown` : ''}`;
}
