/** The one rule for what a pack attests. */
import { posix } from 'node:path';
import type { Atlas, Diagnostic } from '../model/atlas.ts';
import { unique } from '../support/collections.ts';
import { hasExpired } from '../support/decisions.ts';
import { plural } from '../support/text.ts';
import { isUnmet } from './control.ts';
import { isSecurity, verdictOf } from './entry.ts';
import { needsAttention } from './findings.ts';
import { TRUST_REMEDY } from './scope.ts';
import { statusOf } from './status.ts';
import { hasFailed, holds } from './test.ts';

export const PACK_RESULTS = ['PASSED', 'WARNED', 'FAILED'] as const;

/** What a report cannot tell by itself. */
export interface Circumstances {
  today: string;
  /** What the report leaves out: how many security tests are there, and where that could not be told. */
  leftOut: { securityTests: number; unknown: string[] };
}

export interface PackVerdict {
  result: (typeof PACK_RESULTS)[number];
  /** What keeps the result from PASSED. */
  reservations: string[];
}

const MOST_NAMED = 5;

const counted = (count: number, noun: string, rest: string): string[] =>
  count > 0 ? [`${plural(count, noun)} ${rest}.`] : [];
const named = (lead: string, names: readonly string[]): string[] =>
  names.length > 0
    ? [`${lead}: ${names.slice(0, MOST_NAMED).join(', ')}${names.length > MOST_NAMED ? ', …' : ''}.`]
    : [];
const countOfKind = ({ diagnostics }: Atlas, ...kinds: Diagnostic['kind'][]): number =>
  diagnostics.filter(({ kind }) => kinds.includes(kind)).length;

function failuresOf(atlas: Atlas): string[] {
  const { entries, unmatched, gate } = atlas;
  const outside = countOfKind(atlas, 'failure') + unmatched.filter(({ status }) => status === 'failed').length;
  return [
    ...counted(entries.filter(hasFailed).length, 'test', 'failed'),
    ...counted(outside, 'failure', 'lay outside the known tests'),
    ...counted(gate.failures, 'finding', 'failed the gate'),
  ];
}

/** An accepted risk closes a finding, and changes no fact about a test. */
function gapsOf(atlas: Atlas): string[] {
  const { entries, matrix, findings } = atlas;
  const security = entries.filter(isSecurity);
  const unpassed = security.filter((entry) => statusOf(entry) !== 'passed' && !hasFailed(entry));
  const unchecked = security.filter((entry) => statusOf(entry) === 'passed' && !holds(entry));
  const open = findings.filter(
    (finding) => needsAttention(finding) && (finding.priority === 'critical' || finding.priority === 'high'),
  );
  return [
    ...counted(
      unpassed.length,
      'security test',
      'did not plainly pass: skipped, retried, not run in whole, or without a current result',
    ),
    ...named(
      `${plural(unchecked.length, 'security test')} passed without a known real check`,
      unchecked.map(({ test }) => `${posix.basename(test.file)}:${test.line}`),
    ),
    ...named(
      'Controls in scope that are not verified',
      (matrix?.rows ?? []).filter(isUnmet).map(({ id }) => id),
    ),
    ...named(
      `${plural(open.length, 'finding')} of high or critical priority ${open.length === 1 ? 'is' : 'are'} open`,
      unique(open.map(({ rule }) => rule)),
    ),
    ...counted(countOfKind(atlas, 'stale'), 'results file', 'came from other code'),
    ...counted(countOfKind(atlas, 'source', 'results'), 'file', 'could not be read whole'),
    ...counted(entries.filter((entry) => !verdictOf(entry)).length, 'test', 'could not be classified'),
    ...(security.length === 0 ? ['It holds no security test.'] : []),
  ];
}

/** These concern the report as a whole, whatever part of it is packed. */
function doubtsOf({ provenance, scope, overrides }: Atlas, { today, leftOut }: Circumstances): string[] {
  const lapsed = overrides.filter(({ state, decision = {} }) => state === 'applied' && hasExpired(decision, today));
  return [
    ...named('Results that were taken on trust, as no run was watched for them', scope.onTrust ?? []).map(
      (sentence) => `${sentence} ${TRUST_REMEDY}`,
    ),
    ...counted(leftOut.securityTests, 'security test', 'in the project lay outside the scope of the report'),
    ...named('Left out, and may hold security tests', leftOut.unknown),
    ...counted(lapsed.length, 'decision', 'expired after the report was written'),
    ...(provenance.dirty ? ['Code, settings or decisions had changes that are not in the commit.'] : []),
    ...named(
      'Not as in the commit',
      scope.uncommitted.map((file) => posix.basename(file)),
    ),
    ...(provenance.shard && provenance.shard.count > 1 ? ['It is one shard of a run.'] : []),
    ...provenance.caveats,
  ];
}

/** `shown` is the part of the `whole` report that the pack holds. */
export function judgePack(shown: Atlas, whole: Atlas, circumstances: Circumstances): PackVerdict {
  const failures = failuresOf(shown);
  const reservations = [...failures, ...gapsOf(shown), ...doubtsOf(whole, circumstances)];
  // A pack for some controls answers for those, but must not hide what is wrong with the tests of the run.
  const rest = {
    ...whole,
    matrix: undefined,
    findings: whole.findings.filter(({ rule }) => rule !== 'control/unverified'),
  };
  if (reservations.length === 0 && failuresOf(rest).length + gapsOf(rest).length > 0)
    reservations.push('Tests that this pack leaves out have failures or gaps.');
  return { reservations, result: failures.length > 0 ? 'FAILED' : reservations.length > 0 ? 'WARNED' : 'PASSED' };
}
