/** How states are put to people. The report's page imports this too. */
import type { ControlState, Proof } from '../model/control.ts';
import type { GuardState } from '../model/survey.ts';

export const STATE_NAMES: Record<ControlState, string> = {
  'not-applicable': 'Not applicable',
  failing: 'Failing',
  verified: 'Verified',
  weak: 'Weak',
  suggested: 'Suggested only',
  'no-evidence': 'No evidence',
};

export const proofText = (proof: Proof | undefined): string => (proof ? `proof: ${proof}` : 'no guard tried');

export const GUARD_STATE_NAMES: Record<GuardState, string> = {
  unnoticed: 'Unnoticed',
  shadowed: 'Shadowed',
  'never-refused': 'Never refused',
  unreached: 'Unreached',
  unknown: 'Unknown',
  defended: 'Defended',
};

export const GUARD_STATE_MEANINGS: Record<GuardState, string> = {
  unnoticed: 'It refused in tests, and all of them still pass when it does not.',
  shadowed: 'An earlier guard stops the test first. With that one off this one refuses, and the test still passes.',
  'never-refused': 'Tests reach it, and it let each of them through.',
  unreached: 'No test reaches it.',
  unknown: 'It is not known whether a test would notice if it broke.',
  defended: 'It refused in a passing test, and that test fails when the refusal is let through.',
};
