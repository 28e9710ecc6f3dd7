import { countsText, type Defence, defenceOf, defenceText } from '../evidence/defence.ts';
import { isSecurity } from '../evidence/entry.ts';
import { countsByGuardState, type GuardRow, guardRows, unguarded } from '../evidence/survey.ts';
import type { Atlas } from '../model/atlas.ts';
import type { ControlRow } from '../model/control.ts';
import type { Guard } from '../model/guard.ts';
import { UNFOLLOWED_CAUSES } from '../model/survey.ts';
import { append, groupBy, unique } from '../support/collections.ts';
import { plural } from '../support/text.ts';

/** What a control's tests do for its guards. Undefined if it has none that was tried. */
export function defenceOfControl(
  atlas: Atlas,
  { guardCounts, tests }: Pick<ControlRow, 'guardCounts' | 'tests'>,
): string | undefined {
  return atlas.experiments ? guardCounts && countsText(guardCounts) : defenceAmong(atlas, tests);
}

const guardsByTest = new WeakMap<Guard[], Map<string, Guard[]>>();

function indexByTest(guards: Guard[]): Map<string, Guard[]> {
  const index = new Map<string, Guard[]>();
  for (const guard of guards)
    for (const id of unique(guard.trials.flatMap(({ reachedBy, killedBy }) => [...reachedBy, ...killedBy])))
      append(index, id, guard);
  guardsByTest.set(guards, index);
  return index;
}

function defenceAmong({ guards = [] }: Atlas, ids: readonly string[]): string | undefined {
  const index = guardsByTest.get(guards) ?? indexByTest(guards);
  const among = new Set(ids);
  const met = unique(ids.flatMap((id) => index.get(id) ?? []));
  const defences = met.flatMap((guard): Defence | [] => defenceOf(guard, (id) => among.has(id)) ?? []);
  return defences.length > 0 ? defenceText(defences) : undefined;
}

/** Undefined if no guard was tried. It accounts for every one. */
export function guardsHeadline(atlas: Atlas): string | undefined {
  if (atlas.experiments) {
    const rows = guardRows(atlas);
    const others = countsByGuardState(rows).flatMap(([state, count]) =>
      state === 'defended' ? [] : `${count} ${state}`,
    );
    const defended = rows.filter(({ state }) => state === 'defended').length;
    return [
      `The tests defend ${defended} of ${plural(rows.length, 'guard')}`,
      ...(others.length > 0 ? [others.join(', ')] : []),
    ].join('; ');
  }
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

export function surveyHeadline({ survey }: Pick<Atlas, 'survey'>): string | undefined {
  if (!survey || survey.guards.length + survey.entryPoints.length === 0) return undefined;
  const { guards, entryPoints } = survey;
  const routes =
    entryPoints.length > 0
      ? `${plural(entryPoints.length, 'entry point')}, ${unguarded(survey).length} of them without a guard`
      : 'no entry point';
  return `${plural(guards.length, 'guard')} and ${routes}`;
}

const MOST_IN_CELL = 200;

/** `nameOf` gives a test's name for its id. */
export function guardsTable(rows: readonly GuardRow[], nameOf: (id: string) => string = String): string[][] {
  // A spreadsheet's cell holds only so much, and a guard may stand before everything.
  const listed = (names: readonly string[]): string =>
    [
      ...names.slice(0, MOST_IN_CELL),
      ...(names.length > MOST_IN_CELL ? [`and ${names.length - MOST_IN_CELL} more`] : []),
    ].join(';');
  return [
    'file,line,kind,state,guard,entry_points,defended_by,guard_id,cause,within,reached_by,refused,failure'.split(','),
    ...rows.map(
      ({ file, line, kind, state, text = '', entryPoints, defendedBy, id, cause = '', within, experiment }) => [
        file,
        String(line),
        kind,
        state,
        text,
        listed(entryPoints),
        listed(defendedBy.map(nameOf)),
        id,
        cause + (experiment?.about?.length ? ` (${experiment.about.map(nameOf).join('; ')})` : ''),
        within,
        listed(experiment?.reachedBy.map(nameOf) ?? []),
        listed(experiment?.refused.map(nameOf) ?? []),
        experiment?.noticed[0]?.message ?? '',
      ],
    ),
  ];
}

/** Each cause with its places. */
export function unfollowedForms({ survey }: Pick<Atlas, 'survey'>): [cause: string, places: string[]][] {
  return [...groupBy(survey?.unfollowed ?? [], ({ cause }) => cause)].map(([cause, all]) => [
    UNFOLLOWED_CAUSES[cause],
    all.map(({ file, line }) => `${file}:${line}`),
  ]);
}
