import { type Defence, defenceOf, defenceText } from '../evidence/defence.ts';
import { isSecurity } from '../evidence/entry.ts';
import type { Atlas } from '../model/atlas.ts';

/** Undefined if none of these tests reaches a guard. */
export function defenceAmong({ guards = [] }: Atlas, ids: readonly string[]): string | undefined {
  const among = new Set(ids);
  const defences = guards.flatMap((guard): Defence | [] => defenceOf(guard, (id) => among.has(id)) ?? []);
  return defences.length > 0 ? defenceText(defences) : undefined;
}

/** Undefined without mutations. It accounts for every guard. */
export function guardsHeadline(atlas: Atlas): string | undefined {
  if (!atlas.guards) return undefined;
  const security = new Set(atlas.entries.filter(isSecurity).map(({ test }) => test.id));
  const untried = atlas.guards.filter(({ trials }) => trials.length === 0).length;
  const unmet = atlas.guards.filter((guard) => !defenceOf(guard, (id) => security.has(id))).length - untried;
  return [
    `The security tests ${defenceAmong(atlas, [...security])?.replace('defends', 'defend') ?? 'reach no guard that was tried'}`,
    unmet > 0 && `${unmet} that none is known to reach`,
    untried > 0 && `${untried} not tried, and so unknown`,
  ]
    .filter(Boolean)
    .join('; ');
}
