/** People's decisions that a control does not apply. */
import type { Evidence, OverrideUse } from '../model/atlas.ts';
import { hasExpired } from '../support/decisions.ts';
import { isMeantBy } from '../vocabulary/asvs.ts';
import { decisionOf, isApproved, type Overrides } from './apply.ts';

/** They take effect in the matrix, so that the plan stays as the controls file has it. */
export function withControlDecisions(
  evidence: Evidence,
  { file, ofControls, requireApproval }: Overrides,
  today: string,
): Evidence {
  const controls = evidence.controlPlan?.controls ?? [];
  const uses = ofControls.map((override): OverrideUse => {
    const { control = '', line, notApplicable } = override;
    const isApplied = !requireApproval || isApproved({ by: override.by, justification: notApplicable });
    const state = !isApplied
      ? 'unapproved'
      : !controls.some(({ id }) => isMeantBy(control, id))
        ? 'unmatched'
        : hasExpired(override, today)
          ? 'expired'
          : 'applied';
    return { file, line, target: `control ${control}`, state, decision: decisionOf(override) };
  });
  return { ...evidence, overrides: [...evidence.overrides, ...uses] };
}
