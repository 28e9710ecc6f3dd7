import type { CheckCounts } from '../packages/core/src/evidence/strength.ts';

export const shapeOf = (counts?: CheckCounts): string =>
  counts
    ? ['outcome', 'interaction'].filter((_, at) => (at ? counts.interaction : counts.outcome) > 0).join('+') || 'none'
    : 'unknown';

export function share<T>(items: readonly T[], holds: (item: T) => boolean): string {
  return `${((100 * items.filter(holds).length) / items.length).toFixed(1)}% of ${items.length}`;
}

export function f1<T>(items: readonly T[], isTrue: (item: T) => boolean, isSaid: (item: T) => boolean): number {
  const said = items.filter(isSaid);
  return (2 * said.filter(isTrue).length) / (said.length + items.filter(isTrue).length);
}
