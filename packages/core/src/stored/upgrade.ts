import { matrixRows } from '../controls/matrix.ts';
import { isPlacebo } from '../evidence/entry.ts';
import { withGapsInScope } from '../evidence/scope.ts';
import { type Atlas, type Entry, REPORT_FORMAT } from '../model/atlas.ts';
import type { Origin } from '../model/classification.ts';
import type { Finding } from '../model/finding.ts';
import { CHANGES, type Trial } from '../model/guard.ts';
import type { Check } from '../model/test-case.ts';
import { keyOfUse } from '../support/decisions.ts';
import { isRecord } from '../support/validation.ts';

const originOf = (by = ''): Origin => (by === 'override' ? 'person' : by.startsWith('builtin@') ? 'builtin' : 'llm');

function withOrigin(entry: Entry): Entry {
  const { classification } = entry;
  if (classification.kind === 'unclassified') return entry;
  return { ...entry, classification: { ...classification, origin: originOf(classification.by) } };
}

/** Format 1 counts checks, and does not say what they show. Checks on mocks are taken at their worst, and so is a test that is mostly those. */
function withRoughChecks(entry: Entry): Entry {
  const checks = entry.test.checks.map((check): Check => {
    if (check.kind === 'vacuous') return check;
    return check.kind === 'outcome' && !isPlacebo(entry)
      ? { ...check, shows: 'outcome' }
      : { ...check, shows: 'hollow', why: 'nothing is recorded of what they fix' };
  });
  return { ...entry, test: { ...entry.test, checks, hasRoughChecks: true } };
}

/** Format 1 has no origins, no scope and no gate. */
function fromFormatOne(stored: Atlas): Atlas {
  const filters = ['unknown, as a report of format 1 does not record its scope'];
  const scope = {
    runs: [],
    exclude: [],
    excludedFiles: 0,
    filters,
    unread: [],
    nestedWorkTrees: [],
    ciRuns: [],
    inputs: [],
  };
  return {
    ...stored,
    scope: scope as unknown as Atlas['scope'],
    entries: stored.entries.map(withOrigin).map(withRoughChecks),
    gate: { failOn: [], verdict: 'off', failures: 0 },
  };
}

/** Format 2 says in one clause what was done to which part. */
function withChangeAsData(trial: Trial): Trial {
  const clause: string = trial.change;
  const change = CHANGES.find((each) => clause.endsWith(each)) ?? 'removed';
  const [, code, at] = /^can have (?:`(.*)`|its part (.*)) $/s.exec(clause.slice(0, -change.length)) ?? [];
  return { ...trial, change, part: (code ?? at) === undefined ? undefined : { code, at } };
}

function withSubject(finding: Finding): Finding {
  if (finding.rule !== 'control/unverified') return finding;
  return { ...finding, subject: /^(.*?)(?: \(| is not verified)/.exec(finding.message)?.[1] };
}

/** Format 2 does not say which code its results are of, which tests a failed run held or what its paths left out, and one sound test verified a control there. */
function fromFormatTwo(stored: Atlas): Atlas {
  const { scope, provenance, matrix } = stored;
  const failed = new Set(stored.diagnostics.flatMap(({ kind, file }) => (kind === 'failure' ? file : [])));
  const targets = new Map(stored.overrides.map((use) => [keyOfUse(use), use]));
  const entries = stored.entries.map((entry): Entry => {
    const { test, outcome, decidedAt = [] } = entry;
    const files = [test.file, ...(outcome.kind === 'matched' ? outcome.executions.map(({ file }) => file) : [])];
    const byName = decidedAt.flatMap((place) =>
      place.endsWith(` ${test.method}`) ? (targets.get(place)?.decision?.accept ?? []) : [],
    );
    return {
      ...entry,
      inFailedRun: files.some((file) => failed.has(file)) || undefined,
      acceptedByName: byName.length > 0 ? byName : undefined,
    };
  });
  const leftOut = provenance.paths.includes('.') && scope.excludedFiles === 0 ? [] : ['.'];
  const onTrust = entries.some(({ outcome }) => outcome.kind === 'matched') ? ['a report of an earlier release'] : [];
  const atlas = withGapsInScope<Atlas>({
    ...stored,
    formatVersion: REPORT_FORMAT,
    entries,
    guards: stored.guards?.map((guard) => ({ ...guard, trials: guard.trials.map(withChangeAsData) })),
    findings: stored.findings.map(withSubject),
    scope: { ...scope, leftOut, linkedFolders: [], uncommitted: [], onTrust },
  });
  return matrix ? { ...atlas, matrix: { rows: matrixRows(atlas, []), loose: matrix.loose, incomplete: [] } } : atlas;
}

/** A report of any release, in today's format. */
export function upgraded(stored: Atlas): Atlas {
  const version: number = stored.formatVersion;
  return version === REPORT_FORMAT ? stored : fromFormatTwo(version === 1 ? fromFormatOne(stored) : stored);
}

/** A small baseline of any release, in today's format. Format 1 lists the tests that looked like each. */
export function upgradedBaseline(stored: Record<string, unknown>): Record<string, unknown> {
  if (stored.formatVersion !== 1 || !Array.isArray(stored.tests)) return stored;
  return {
    ...stored,
    tests: stored.tests.map((test: unknown) => (isRecord(test) && test.lookalikes ? { ...test, hasTwin: true } : test)),
  };
}
