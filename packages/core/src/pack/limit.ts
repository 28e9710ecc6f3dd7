/** What a pack leaves out of a report. */
import { closest } from 'fastest-levenshtein';
import { testsMetBy } from '../evidence/guards.ts';
import { guardRows } from '../evidence/survey.ts';
import type { Atlas } from '../model/atlas.ts';
import type { ControlRow } from '../model/control.ts';
import { unique } from '../support/collections.ts';
import { keyOfUse } from '../support/decisions.ts';
import { UsageError } from '../support/errors.ts';
import { codeTest } from '../support/globs.ts';
import { asvsId, asvsNumber, REQUIREMENTS } from '../vocabulary/asvs.ts';

export interface Limit {
  framework?: string;
  controls?: string[];
}

const frameworkOf = ({ id, group }: ControlRow): string =>
  (id.includes(':') ? (id.split(':')[0] ?? '') : group).toLowerCase();

function rowsWithin(rows: readonly ControlRow[], { framework, controls = [] }: Limit): ControlRow[] {
  const refuse = (what: string, name: string, known: string[]): UsageError =>
    new UsageError(
      `The report has no ${what} "${name}".${known.length > 0 ? ` The nearest is "${closest(name, known)}".` : ''}`,
    );
  const [, name = '', level] = /^(.*?)(?::L(\d+))?$/i.exec(framework?.replace(/^asvs$/i, 'asvs-5.0') ?? '') ?? [];
  const ofFramework = rows.filter(
    (row) => frameworkOf(row) === name.toLowerCase() && (row.level ?? 0) <= Number(level ?? Infinity),
  );
  if (framework && ofFramework.length === 0) throw refuse('framework', framework, unique(rows.map(frameworkOf)));
  const named = controls.map((written) => {
    const number = asvsNumber(written) ?? '';
    const row = rows.find(
      ({ id }) => id.toLowerCase() === (REQUIREMENTS.has(number) ? asvsId(number) : written.toLowerCase()),
    );
    if (!row)
      throw refuse(
        'control',
        written,
        rows.map(({ id }) => id),
      );
    return row;
  });
  const kept = new Set([...ofFramework, ...named].flatMap(({ id, satisfiedBy }) => [id, ...satisfiedBy]));
  return rows.filter(({ id }) => kept.has(id));
}

export const limitText = ({ framework, controls = [] }: Limit): string | undefined =>
  [framework ?? [], controls].flat().join(', ') || undefined;

/** Only these controls with their confirmed tests. What is said of the run as a whole stays. */
export function limited(atlas: Atlas, limit: Limit): Atlas {
  const text = limitText(limit);
  if (!text) return atlas;
  const rows = rowsWithin(atlas.matrix?.rows ?? [], limit);
  const ids = new Set(rows.map(({ id }) => id));
  const tests = new Set(rows.flatMap((row) => row.tests));
  const entries = atlas.entries.filter(({ test }) => tests.has(test.id));
  const decisions = new Set(entries.flatMap(({ decidedAt = [] }) => decidedAt));
  const files = new Set(entries.map(({ test }) => test.file));
  const guards = atlas.guards?.filter(({ trials }) =>
    trials.some(({ reachedBy }) => reachedBy.some((id) => tests.has(id))),
  );
  const isInCode = codeTest(rows.flatMap(({ code = [] }) => code));
  const met = new Set(guardRows(atlas).flatMap((row) => (testsMetBy(row).some((id) => tests.has(id)) ? row.id : [])));
  const findings = atlas.findings.filter(({ rule, testId, subject = '', file, line }) => {
    if (testId) return tests.has(testId);
    if (rule === 'control/unverified') return ids.has(subject);
    if (rule === 'guard/unproven' || rule === 'guard/untested')
      return isInCode(file) || met.has(subject) || guards?.some((guard) => guard.file === file && guard.line === line);
    return /^(?:results|scan|guard)\//.test(rule) || files.has(file);
  });
  const caveat = `This report is limited to ${text}: it lists only the ${entries.length} of ${atlas.entries.length} tests that are confirmed for that.`;
  return {
    ...atlas,
    entries,
    findings,
    guards,
    files: atlas.files.filter((file) => files.has(file)),
    provenance: { ...atlas.provenance, caveats: [...atlas.provenance.caveats, caveat] },
    overrides: atlas.overrides.filter((use) => decisions.has(keyOfUse(use))),
    regressions: atlas.regressions?.filter(({ file }) => files.has(file)),
    matrix: { rows, loose: [], incomplete: atlas.matrix?.incomplete.filter((id) => ids.has(id)) ?? [] },
    controlPlan: atlas.controlPlan && {
      ...atlas.controlPlan,
      controls: atlas.controlPlan.controls.filter(({ id }) => ids.has(id)),
    },
  };
}
