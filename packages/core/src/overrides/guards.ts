/** People's decisions about guards: that one is none, or that its loss is accepted. */
import { rulingOf } from '../decisions/ruling.ts';
import type { Evidence, OverrideUse } from '../model/atlas.ts';
import { groupBy } from '../support/collections.ts';
import { hasExpired } from '../support/decisions.ts';
import { namesRule } from '../support/rule-names.ts';
import { byPlace } from '../support/text.ts';
import { decisionOf, isApproved, type Overrides } from './apply.ts';

export function withGuardDecisions<T extends Pick<Evidence, 'survey' | 'guardChanges' | 'overrides'>>(
  evidence: T,
  { file, ofGuards, requireApproval }: Overrides,
  today: string,
): T {
  const { survey, guardChanges } = evidence;
  if (!survey) return evidence;
  const all = [...survey.guards, ...(survey.dismissed ?? [])].sort(byPlace);
  const known = new Set([...all.map(({ id }) => id), ...(guardChanges ?? []).map(({ guardId }) => guardId)]);
  const uses = ofGuards.map((override): OverrideUse => {
    const { guardId = '', line } = override;
    const state =
      requireApproval && !isApproved(override)
        ? 'unapproved'
        : !known.has(guardId)
          ? 'unmatched'
          : hasExpired(override, today)
            ? 'expired'
            : 'applied';
    return { file, line, target: `guard ${guardId}`, state, decision: decisionOf(override) };
  });
  const inForce = groupBy(
    ofGuards.filter((_, at) => uses[at]?.state === 'applied'),
    ({ guardId }) => guardId,
  );
  const isDismissed = (id: string): boolean => rulingOf(inForce.get(id) ?? []).securityRelevant === false;
  const accepts = (id: string, rule: string): boolean =>
    inForce.get(id)?.some(({ accept }) => accept?.some((name) => namesRule(name, rule))) === true;
  const dismissed = all.filter(({ id }) => isDismissed(id));
  return {
    ...evidence,
    survey: {
      ...survey,
      guards: all
        .filter(({ id }) => !isDismissed(id))
        .map((guard) => {
          const accepted = ['guard/unproven', 'guard/untested'].filter((rule) => accepts(guard.id, rule));
          return { ...guard, accepted: accepted.length > 0 ? accepted : undefined };
        }),
      dismissed: dismissed.length > 0 ? dismissed : undefined,
    },
    guardChanges: guardChanges?.map((change) => ({
      ...change,
      accepted:
        isDismissed(change.guardId) ||
        accepts(change.guardId, change.kind === 'changed' ? 'guard/changed' : 'guard/removed') ||
        undefined,
    })),
    overrides: [...evidence.overrides, ...uses],
  };
}
