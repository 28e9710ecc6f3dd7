/** What a pack attests of the tests. */
import type { Atlas, Entry } from '../model/atlas.ts';
import { holds, isSecurity, verdictOf } from '../model/entry.ts';
import { statusOf } from '../model/results.ts';
import { plural } from '../support/text.ts';
import type { Manifest } from './attestation.ts';

const hasFailed = (entry: Entry): boolean => statusOf(entry) === 'failed';
const sentences = (...counts: [number, string, string][]): string[] =>
  counts.flatMap(([count, noun, rest]) => (count > 0 ? `${plural(count, noun)} ${rest}.` : []));

/** No accepted risk counts here: it excuses a gate, and changes no fact. */
function faultsOf({ entries, unmatched, diagnostics, provenance, gate }: Atlas): {
  failures: string[];
  gaps: string[];
} {
  const security = entries.filter(isSecurity);
  const count = (...kinds: string[]): number => diagnostics.filter(({ kind }) => kinds.includes(kind)).length;
  const unpassed = security.filter((entry) => !/^(?:passed|failed)$/.test(statusOf(entry)));
  return {
    failures: sentences(
      [entries.filter(hasFailed).length, 'test', 'failed'],
      [
        count('failure') + unmatched.filter(({ status }) => status === 'failed').length,
        'failure',
        'lay outside the known tests',
      ],
      [gate.failures, 'finding', 'failed the gate'],
    ),
    gaps: [
      ...sentences(
        [
          unpassed.length,
          'security test',
          'did not plainly pass: skipped, retried, not run, or without a current result',
        ],
        [
          security.filter((entry) => statusOf(entry) === 'passed' && !holds(entry)).length,
          'security test',
          'passed without a known real check',
        ],
        [count('stale'), 'results file', 'came from other code'],
        [count('source', 'results'), 'file', 'could not be read whole'],
        [entries.filter((entry) => !verdictOf(entry)).length, 'test', 'could not be classified'],
      ),
      ...(security.length === 0 ? ['It holds no security test.'] : []),
      ...(provenance.dirty ? ['Code, settings or decisions had changes that are not in the commit.'] : []),
      ...(provenance.shard && provenance.shard.count > 1 ? ['It is one shard of a run.'] : []),
      ...provenance.caveats,
    ],
  };
}

/** `shown` is the part of the `whole` report that the pack holds. */
export function resultOf(
  shown: Atlas,
  whole: Atlas,
): Pick<Manifest, 'reservations'> & Omit<Manifest['predicate'], 'configuration'> {
  const { failures, gaps } = faultsOf({ ...shown, provenance: whole.provenance });
  const elsewhere = faultsOf(whole);
  const isCleanOnlyHere = failures.length + gaps.length === 0 && elsewhere.failures.length + elsewhere.gaps.length > 0;
  const reservations = [
    ...failures,
    ...gaps,
    ...(isCleanOnlyHere ? ['Tests that this pack leaves out have failures or gaps.'] : []),
  ];
  const names = (some: Entry[]): string[] => some.map(({ test }) => `${test.fqcn} ${test.method} [${test.id}]`);
  const security = shown.entries.filter(isSecurity);
  return {
    reservations,
    result: failures.length > 0 ? 'FAILED' : reservations.length > 0 ? 'WARNED' : 'PASSED',
    url: shown.scope.ciRuns.find((run) => run.startsWith('http')),
    passedTests: names(security.filter(holds)),
    warnedTests: names(security.filter((entry) => !holds(entry) && !hasFailed(entry))),
    failedTests: names(shown.entries.filter(hasFailed)),
  };
}
