import { categoriesOf, driftOf, isPlacebo, isSecurity, verdictOf } from '../evidence/entry.ts';
import { statusOf } from '../evidence/status.ts';
import { countChecks, strengthOf } from '../evidence/strength.ts';
import { holds, isVouchedFor } from '../evidence/test.ts';
import type { Atlas, Entry } from '../model/atlas.ts';
import type { Status } from '../model/results.ts';
import { groupBy, unique } from '../support/collections.ts';
import { compareText } from '../support/text.ts';
import { hasResults } from './scope.ts';

/** What a test is worth as evidence. Every test has exactly one. */
export const STANDINGS = ['proven', 'unread', 'weak', 'failed', 'skipped', 'unknown'] as const;
export type Standing = (typeof STANDINGS)[number];

export const STANDING_NAMES: Record<Standing, string> = {
  proven: 'Passed with real checks',
  unread: 'Passed, checks unknown',
  weak: 'Passed, but weak or flaky',
  failed: 'Failed',
  skipped: 'Skipped',
  unknown: 'Not run, or result unknown',
};

const BY_STATUS: Record<Status, Standing> = {
  passed: 'weak',
  flaky: 'weak',
  failed: 'failed',
  skipped: 'skipped',
  todo: 'skipped',
  'not-run': 'unknown',
  unknown: 'unknown',
};

export function standingOf(entry: Entry): Standing {
  const status = statusOf(entry);
  if (holds(entry)) return 'proven';
  return status === 'passed' && !countChecks(entry.test) ? 'unread' : BY_STATUS[status];
}

/** Without results, a count of passed or failed tests would be a claim. */
export function standingsShown(atlas: Atlas): readonly Standing[] {
  if (!hasResults(atlas)) return ['skipped', 'unknown'];
  const hasUnread = atlas.entries.some((entry) => isSecurity(entry) && standingOf(entry) === 'unread');
  return STANDINGS.filter((standing) => hasUnread || standing !== 'unread');
}

export interface Coverage {
  category: string;
  total: number;
  standings: Record<Standing, number>;
}

export interface Metrics {
  tests: number;
  security: number;
  unclassified: number;
  highConfidence: number;
  placebos: number;
  hollow: number;
  overridesInForce: number;
  drift: number;
  /** Of security tests. */
  standings: Record<Standing, number>;
  withStatus(status: Status): number;
  /** Every tag of the taxonomy, covered or not. A test counts under each of its tags. */
  coverage: Coverage[];
  classifiers: string[];
}

function countStandings(entries: readonly Entry[]): Record<Standing, number> {
  const counts = { proven: 0, unread: 0, weak: 0, failed: 0, skipped: 0, unknown: 0 };
  for (const entry of entries) counts[standingOf(entry)]++;
  return counts;
}

const counted = new WeakMap<Atlas, Metrics>();

/** Several formats show them, and they are counted once. */
export function metricsOf(atlas: Atlas): Metrics {
  const metrics = counted.get(atlas) ?? count(atlas);
  counted.set(atlas, metrics);
  return metrics;
}

function count({ entries, overrides, findings, provenance }: Atlas): Metrics {
  const security = entries.filter(isSecurity);
  const byStatus = groupBy(security, statusOf);
  const tagged = security.flatMap((entry) => {
    const categories = categoriesOf(entry);
    return (categories.length > 0 ? categories : ['uncategorised']).map((category) => ({ category, entry }));
  });
  const byCategory = groupBy(tagged, ({ category }) => category);
  const isDriftReported = findings.some(({ rule }) => rule === 'security-test/drift');
  return {
    tests: entries.length,
    security: security.length,
    unclassified: entries.filter((entry) => !verdictOf(entry)).length,
    highConfidence: security.filter(({ classification }) => classification.confidence >= 0.8).length,
    placebos: security.filter((entry) => isPlacebo(entry)).length,
    hollow: security.filter((entry) => !isVouchedFor(entry) && strengthOf(entry.test) === 'hollow').length,
    overridesInForce: overrides.filter(({ state }) => state === 'applied').length,
    drift: isDriftReported ? entries.filter((entry) => (driftOf(entry) ?? 'none') !== 'none').length : 0,
    standings: countStandings(security),
    withStatus: (status) => byStatus.get(status)?.length ?? 0,
    coverage: unique([...provenance.categories, ...[...byCategory.keys()].sort(compareText)]).map((category) => {
      const members = byCategory.get(category)?.map(({ entry }) => entry) ?? [];
      return { category, total: members.length, standings: countStandings(members) };
    }),
    classifiers: unique(entries.flatMap((entry) => verdictOf(entry)?.by ?? [])).sort(compareText),
  };
}

export function revisionText({ provenance, scope }: Atlas): string {
  const { revision } = provenance;
  const dirty = scope.uncommitted.length > 0 || provenance.dirty;
  if (revision === undefined) return 'unknown (no git commit)';
  return `${revision} (${dirty === undefined ? 'state of the work tree unknown' : dirty ? 'dirty: with uncommitted changes' : 'clean work tree'})`;
}
