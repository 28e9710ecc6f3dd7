/** The guards that the address asks for, in their groups. */
import { GUARD_STATE_NAMES } from '../src/evidence/wording.ts';
import { GUARD_KINDS, GUARD_STATES } from '../src/model/survey.ts';
import { append, memoize } from '../src/support/collections.ts';
import type { Settings } from './address.ts';
import { type Choices, chosen } from './parts.tsx';
import { controlById, entryPoints, type Guard, guards } from './report.ts';
import { searchFor, wordsOfGuard } from './search.ts';

export const STATES: Choices = [
  ['', 'Any'],
  ['undefended', 'Not defended'],
  ...Object.entries(GUARD_STATE_NAMES),
  ['dismissed', 'Dismissed'],
];
export const KINDS: Choices = [['', 'Any'], ...GUARD_KINDS.map((kind): [string, string] => [kind, kind])];
export const GROUPINGS: Choices = [
  ['', 'Guard'],
  ['folder', 'Folder'],
  ['control', 'Control'],
  ['entry', 'Entry point'],
];

export const rankOf = ({ state }: Guard): number => GUARD_STATES.indexOf(state);
export const isUndefended = ({ state, note }: Guard): boolean =>
  state !== 'defended' && state !== 'unknown' && note !== 'dismissed';

const or = (names: string[], none: string): string[] => (names.length > 0 ? names : [none]);
const GROUPS_OF: Record<string, (guard: Guard) => string[]> = {
  '': ({ code }) => [code],
  folder: ({ file }) => [file.replace(/\/?[^/]*$/, '') || '.'],
  control: ({ controls }) =>
    or(
      controls.map(({ id, title }) => `${id} ${title}`),
      'Of no control',
    ),
  entry: (guard) =>
    or(
      guard.entryPoints.map(({ name }) => name),
      'Before no known entry point',
    ),
};

export interface GuardList {
  found: Guard[];
  /** Those with the most undefended guards come first. */
  groups: [name: string, members: Guard[]][];
}

const listFor = memoize((key: string): GuardList => {
  const settings = JSON.parse(key) as Settings;
  const state = chosen(STATES, settings.state);
  const kind = chosen(KINDS, settings.kind);
  const control = controlById.get(settings.control ?? '');
  const entry = entryPoints[Number(settings.entry ?? NaN)];
  const isFound = searchFor(settings.q);
  const hasState = (guard: Guard): boolean =>
    guard.note === 'dismissed'
      ? state === 'dismissed'
      : state === 'undefended'
        ? isUndefended(guard)
        : !state || guard.state === state;
  const found = (entry?.guards ?? guards)
    .filter(
      (guard) =>
        hasState(guard) &&
        (!kind || guard.kind === kind) &&
        (!control || guard.controls.includes(control)) &&
        (!settings.q || isFound(wordsOfGuard(guard))),
    )
    .sort((a, b) => rankOf(a) - rankOf(b));
  const groups = new Map<string, Guard[]>();
  for (const guard of found)
    for (const name of GROUPS_OF[chosen(GROUPINGS, settings.by)]?.(guard) ?? []) append(groups, name, guard);
  const weights = new Map([...groups].map(([name, members]) => [name, members.filter(isUndefended).length]));
  return { found, groups: [...groups].sort(([a], [b]) => (weights.get(b) ?? 0) - (weights.get(a) ?? 0)) };
});

export const guardListOf = ({ state, kind, control, entry, q, by }: Settings): GuardList =>
  listFor(JSON.stringify({ state, kind, control, entry, q, by }));
