/** What one test is worth as evidence. */
import type { Entry } from '../model/atlas.ts';
import type { TestCase } from '../model/test-case.ts';
import { namesRule } from '../support/rule-names.ts';
import { missingCases, statusOf } from './status.ts';
import { isReal, strengthOf } from './strength.ts';

/** It passed with real checks, with ones that a reviewer has called sound, or with ones that defend a guard. */
export function holds(entry: Entry): boolean {
  return statusOf(entry) === 'passed' && (isVouchedFor(entry) || surelyChecks(entry.test));
}

/** Nobody has seen whether a check that hangs on an environment variable was made. */
const surelyChecks = ({ checks }: TestCase): boolean =>
  checks.some(({ kind, shows, needsEnvironment }) => kind !== 'vacuous' && isReal(shows) && !needsEnvironment);

export const hasFailed = (entry: Entry): boolean => statusOf(entry) === 'failed';

/** It passed, or a person has accepted that this very test is skipped. */
export function isSettled(entry: Entry): boolean {
  const status = statusOf(entry);
  const isSkipped = status === 'skipped' || status === 'todo';
  return (
    status === 'passed' ||
    (isSkipped && acceptsByName(entry, 'security-test/skipped') && missingCases(entry.outcome) === 0)
  );
}

export const acceptsByName = ({ acceptedByName = [] }: Entry, rule: string): boolean =>
  acceptedByName.some((name) => namesRule(name, rule));

/** Why a test does not hold, in words that follow a count. */
export function shortfallOf(entry: Entry): string {
  const status = statusOf(entry);
  if (status === 'unknown') return 'with an unknown result';
  if (status === 'flaky') return 'passed only after a retry';
  if (status === 'not-run') return entry.outcome.kind === 'matched' ? 'run only in part' : 'not run';
  if (status !== 'passed') return isSettled(entry) ? `${status}, which is accepted` : status;
  const strength = strengthOf(entry.test);
  if (isReal(strength)) return 'passed, perhaps unchecked: an environment variable decides, and not a skip';
  return `passed with ${strength === 'none' ? 'no' : (strength ?? 'unknown')} checks`;
}

/** A person or an experiment has settled what its checks are worth, whatever they read like. */
export const isVouchedFor = ({ isSound, isDefender }: Entry): boolean => (isSound ?? isDefender) === true;
