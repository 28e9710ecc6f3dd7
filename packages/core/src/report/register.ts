/** The register of decisions: who decided what, and whether it holds. */
import type { Atlas, OverrideUse } from '../model/atlas.ts';
import { groupBy } from '../support/collections.ts';
import { decisionText, keyOfUse } from '../support/decisions.ts';
import { plural } from '../support/text.ts';

const STATES: Record<OverrideUse['state'], string> = {
  applied: 'In force',
  expired: 'Not applied: expired',
  changed: 'Not applied: the test has changed',
  unapproved: 'Not applied: not approved',
  unmatched: 'Not applied: matches no test',
  elsewhere: 'About tests outside this report',
};

export const REGISTER_HEADS = ['Tests', 'Decision', 'By', 'Date', 'Ticket', 'Justification', 'State', 'Recorded in'];

export function registerRows({ overrides, entries }: Atlas): string[][] {
  const reach = groupBy(
    entries.flatMap(({ decidedAt = [] }) => decidedAt),
    (place) => place,
  );
  return overrides.map(({ file, line, target, state, decision }) => {
    const place = `${file}:${line}`;
    const count = reach.get(keyOfUse({ file, line, target }))?.length ?? 0;
    const until = state === 'applied' && decision?.expires ? ` until ${decision.expires}` : '';
    return [
      count > 1 ? `${target} (${plural(count, 'test')})` : target,
      decision ? decisionText(decision) : 'not recorded',
      decision?.by ?? 'not recorded',
      decision?.date ?? '',
      decision?.ticket ?? '',
      decision?.justification ?? '',
      STATES[state] + until,
      place,
    ];
  });
}
