/** The register of decisions: who decided what, and whether it holds. */
import { isReplaced, layerReader, rulingOf } from '../decisions/ruling.ts';
import type { Atlas, Entry, OverrideUse } from '../model/atlas.ts';
import { append, groupBy } from '../support/collections.ts';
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

export const REGISTER_HEADS = ['About', 'Decision', 'By', 'Date', 'Ticket', 'Justification', 'State', 'Recorded in'];

export interface RegisterEntry {
  use: OverrideUse;
  /** The tests that it applies to. */
  entries: Entry[];
  /** One for each of the heads. */
  cells: string[];
}

export function registerOf({ overrides, entries }: Atlas): RegisterEntry[] {
  const reach = new Map<string, Entry[]>();
  for (const entry of entries) for (const place of entry.decidedAt ?? []) append(reach, place, entry);
  const layersOf = layerReader(overrides);
  const ofTarget = groupBy(
    overrides.filter(({ state }) => state === 'applied'),
    ({ target }) => target,
  );
  return overrides.map((use) => {
    const { file, line, target, state, decision } = use;
    const own = reach.get(keyOfUse(use)) ?? [];
    const isOfGuard = own.length === 0 && target.startsWith('guard ');
    const stacks = isOfGuard ? [ofTarget.get(target)?.flatMap((each) => each.decision ?? []) ?? []] : own.map(layersOf);
    const isOver =
      state === 'applied' &&
      !!decision &&
      stacks.length > 0 &&
      stacks.every((layers) => isReplaced(decision, rulingOf(layers)));
    const until = state === 'applied' && decision?.expires ? ` until ${decision.expires}` : '';
    const cells = [
      own.length > 1 ? `${target} (${plural(own.length, 'test')})` : target,
      decision ? decisionText(decision, isOfGuard ? 'guard' : 'test') : 'not recorded',
      decision?.by ?? 'not recorded',
      decision?.date ?? '',
      decision?.ticket ?? '',
      decision?.justification ?? decision?.notApplicable ?? '',
      isOver ? 'Replaced by a later decision' : STATES[state] + until,
      `${file}:${line}`,
    ];
    return { use, entries: own, cells };
  });
}

export const registerRows = (atlas: Atlas): string[][] => registerOf(atlas).map(({ cells }) => cells);
