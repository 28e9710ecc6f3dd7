/** What a test's checks amount to. */
import { type Strength, STRENGTHS, type TestCase } from '../model/test-case.ts';

const mayHideChecks = (test: TestCase): boolean => !!(test.unresolvedHelpers ?? test.knownFrom);

export interface CheckCounts {
  outcome: number;
  interaction: number;
}

/** Undefined when no check was seen but unread code may hold some. */
export function countChecks(test: TestCase): CheckCounts | undefined {
  let outcome = 0;
  let interaction = 0;
  for (const { kind } of test.checks) {
    if (kind === 'outcome') outcome++;
    else if (kind === 'interaction') interaction++;
  }
  return outcome + interaction === 0 && mayHideChecks(test) ? undefined : { outcome, interaction };
}

export function countedScore(test: TestCase): number | undefined {
  const counts = countChecks(test);
  if (!counts || counts.outcome + counts.interaction === 0) return undefined;
  // Rounding must not lift a score over the placebo threshold.
  const share = counts.interaction / (counts.outcome + counts.interaction);
  const rounded = Math.round(share * 100) / 100;
  return rounded === PLACEBO_SCORE && share < PLACEBO_SCORE ? 0.79 : rounded;
}

export const PLACEBO_SCORE = 0.8;

/** That of its strongest check. Undefined where that is not known. */
export function strengthOf(test: TestCase): Strength | undefined {
  const counted = test.checks.filter(({ kind }) => kind !== 'vacuous');
  if (counted.length === 0) return mayHideChecks(test) ? undefined : 'none';

  return STRENGTHS.find((strength) => counted.some(({ shows }) => shows === strength));
}

/** It would notice if the control broke, as far as reading can tell. */
export const isReal = (strength: Strength | undefined): boolean => strength === 'outcome' || strength === 'pinned';
