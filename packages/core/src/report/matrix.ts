/** The matrix as a table, for the CSV and the summary. */
import { statusOf } from '../evidence/status.ts';
import { holds } from '../evidence/test.ts';
import { STATE_NAMES } from '../evidence/wording.ts';
import type { Atlas } from '../model/atlas.ts';
import { CONTROL_STATES, type ControlRow } from '../model/control.ts';
import { plural } from '../support/text.ts';
import { defenceOfControl } from './guards.ts';

/** A spreadsheet's cell holds 32,767 characters. */
const MOST_NAMED = 50;

export function matrixTable(atlas: Atlas): string[][] {
  const { matrix, entries } = atlas;
  const byId = new Map(entries.map((entry) => [entry.test.id, entry]));
  const rows = (matrix?.rows ?? []).map((row) => {
    const tests = row.tests.flatMap((id) => byId.get(id) ?? []);
    const names = tests
      .slice(0, MOST_NAMED)
      .map((entry) => `${entry.test.fqcn} ${entry.test.method} (${statusOf(entry)})`);
    const counts = [
      tests.length,
      tests.filter(holds).length,
      tests.filter((entry) => statusOf(entry) === 'failed').length,
      row.suggested,
    ];
    return [
      row.id,
      row.state,
      row.title,
      String(row.level ?? ''),
      row.owner ?? '',
      ...counts.map(String),
      row.notApplicable ?? row.gap ?? '',
      (row.satisfies ?? []).join(';'),
      row.satisfiedBy.join(';'),
      defenceOfControl(atlas, row) ?? '',
      [...names, ...(tests.length > MOST_NAMED ? [`and ${tests.length - MOST_NAMED} more`] : [])].join('; '),
      row.proof ?? '',
      String(!row.isIncidental),
    ];
  });
  return [
    'control,state,title,level,owner,confirmed,verifying,failed,suggested,note,satisfies,satisfied_by,guards,tests,proof,in_scope'.split(
      ',',
    ),
    ...rows,
  ];
}

export const countsByState = (rows: readonly ControlRow[]): number[] =>
  CONTROL_STATES.map((state) => rows.filter((row) => row.state === state).length);

/** Undefined without a controls file. */
export function matrixHeadline({ matrix, controlPlan }: Atlas): string | undefined {
  const rows = matrix?.rows.filter(({ isIncidental }) => !isIncidental) ?? [];
  const counts = countsByState(rows);
  const parts = CONTROL_STATES.flatMap((state, at) =>
    counts[at] || state === 'verified' ? `${counts[at] ?? 0} ${STATE_NAMES[state].toLowerCase()}` : [],
  );
  const verified = rows.filter(({ state }) => state === 'verified');
  const proven = verified.filter(({ proof }) => proof === 'proven').length;
  const proofs = verified.some(({ proof }) => proof)
    ? `; ${proven} proven by trying their guards`
    : verified.length > 0
      ? `; no guard of ${verified.length === rows.length ? 'theirs' : 'the verified ones'} was tried`
      : '';
  return controlPlan && `${plural(rows.length, 'control')} in scope: ${parts.join(', ')}${proofs}`;
}
