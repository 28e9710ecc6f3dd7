/** The counts of controls and guards by state, which the cover and `verify` give. */
import { defenceOf } from '../evidence/defence.ts';
import { isSecurity } from '../evidence/entry.ts';
import { allGuards, countsByGuardState, guardRows } from '../evidence/survey.ts';
import { proofText } from '../evidence/wording.ts';
import type { Atlas } from '../model/atlas.ts';
import { CONTROL_STATES } from '../model/control.ts';
import { groupBy } from '../support/collections.ts';
import type { Manifest } from './attestation.ts';

export type Counts = NonNullable<Manifest['counts']>;

const tally = (states: readonly string[]): Record<string, number> =>
  Object.fromEntries([...groupBy(states, (state) => state)].map(([state, { length }]) => [state, length]));

export function countsOf(atlas: Atlas): Counts {
  const { matrix, guards, survey, entries, experiments } = atlas;
  const security = new Set(entries.filter(isSecurity).map(({ test }) => test.id));
  const rows = (matrix?.rows ?? [])
    .filter(({ isIncidental }) => !isIncidental)
    .sort((a, b) => CONTROL_STATES.indexOf(a.state) - CONTROL_STATES.indexOf(b.state));
  return {
    controls: tally(rows.map(({ state, proof }) => (state === 'verified' ? `${state} (${proofText(proof)})` : state))),
    guards: experiments
      ? Object.fromEntries(countsByGuardState(guardRows(atlas)))
      : tally(
          allGuards({ guards, survey })
            .map((guard) => defenceOf(guard, (id) => security.has(id)) ?? 'unknown')
            .sort(),
        ),
  };
}

export function countLines({ controls, guards }: Counts): string[] {
  const listed = (counts: Record<string, number>): string =>
    Object.entries(counts)
      .map(([state, count]) => `${count} ${state}`)
      .join(', ');
  const isTried = Object.keys(guards).some((state) => state !== 'unknown');
  return [
    `Controls in scope: ${listed(controls) || 'none, so the result says nothing of any control'}`,
    `Guards: ${[listed(guards), isTried ? '' : 'no guard was tried'].filter(Boolean).join('; ')}`,
  ];
}
