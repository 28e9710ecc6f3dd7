import type { Atlas } from '../model/atlas.ts';
import { isSecurity } from '../model/entry.ts';
import { type Defence, defenceOf, defenceText } from '../model/guard.ts';

/** Undefined if none of these tests reaches a guard. */
export function defenceAmong({ guards = [] }: Atlas, ids: readonly string[]): string | undefined {
  const among = new Set(ids);
  const defences = guards.flatMap((guard): Defence | [] => defenceOf(guard, (id) => among.has(id)) ?? []);
  return defences.length > 0 ? defenceText(defences) : undefined;
}

/** Undefined without mutations. */
export function guardsHeadline(atlas: Atlas): string | undefined {
  const security = atlas.entries.filter(isSecurity).map(({ test }) => test.id);
  const untried = atlas.guards?.filter(({ trials }) => trials.length === 0).length ?? 0;
  const reached = defenceAmong(atlas, security)?.replace('defends', 'defend') ?? 'reach no guard that was tried';
  return atlas.guards && `The security tests ${reached}${untried > 0 ? `; ${untried} not tried, and so unknown` : ''}`;
}
