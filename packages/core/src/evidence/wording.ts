/** How states are put to people. The report's page imports this too. */
import type { ControlState, Proof } from '../model/control.ts';

export const STATE_NAMES: Record<ControlState, string> = {
  'not-applicable': 'Not applicable',
  failing: 'Failing',
  verified: 'Verified',
  weak: 'Weak',
  suggested: 'Suggested only',
  'no-evidence': 'No evidence',
};

export const proofText = (proof: Proof | undefined): string => (proof ? `proof: ${proof}` : 'no guard tried');
