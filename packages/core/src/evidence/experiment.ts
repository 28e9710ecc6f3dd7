/** The one rule for a guard's state. */
import type { Experiment } from '../model/experiment.ts';
import type { GuardState } from '../model/survey.ts';

export function stateOf({ noticed, cause, refused, shadowed, reachedBy, isReachedInSetUp }: Experiment): GuardState {
  if (noticed.length > 0) return 'defended';
  if (cause) return 'unknown';
  if (refused.length > 0) return 'unnoticed';
  if (shadowed.length > 0) return 'shadowed';
  return reachedBy.length > 0 || isReachedInSetUp ? 'never-refused' : 'unreached';
}

export const isUndefended = (state: GuardState): boolean => state !== 'defended' && state !== 'unknown';

/** The rule whose finding a state raises. */
export const ruleFor = (state: GuardState): string => (state === 'unreached' ? 'guard/untested' : 'guard/unproven');

/** A runner's words may quote anything. */
export const withoutMessages = (experiments: readonly Experiment[]): Experiment[] =>
  experiments.map((each) => ({ ...each, noticed: each.noticed.map(({ test }) => ({ test })) }));
