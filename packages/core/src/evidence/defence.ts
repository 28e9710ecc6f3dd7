/** What trials show of one guard. The report's page imports this too. */
import type { GuardCounts } from '../model/control.ts';
import type { Guard, Trial } from '../model/guard.ts';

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
  return countsText({ all: defences.length, defended: count('defended'), unknown: count('unknown') });
}

export function countsText({ all, defended, unknown }: GuardCounts): string {
  const known = all - unknown;
  return `defends ${defended} of ${known} guard${known === 1 ? '' : 's'}${unknown > 0 ? `; ${unknown} more unknown` : ''}`;
}

/** What was done to a guard, as a clause. */
export function changeText({ change, part }: Trial): string {
  if (!part) return `can be ${change}`;
  return `can have ${part.code === undefined ? `its part ${part.at ?? ''}` : `\`${part.code}\``} ${change}`;
}
