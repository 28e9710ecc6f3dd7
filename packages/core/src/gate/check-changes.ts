/** What has become of a test's checks since the baseline. */
import { countChecks, isReal, strengthOf } from '../evidence/strength.ts';
import type { Regression } from '../model/atlas.ts';
import type { BaselineTest } from '../model/baseline.ts';
import type { Strength, TestCase } from '../model/test-case.ts';
import { unique } from '../support/collections.ts';
import { plural, shorten } from '../support/text.ts';

const WEAKER: Partial<Record<Strength, string>> = {
  hollow: 'now only shows that mocks were called',
  trivial: 'now only shows that something exists or does not throw',
  none: 'has none now',
};

/** Checks that show only existence come and go without changing what a test demands. */
const allExpectations = ({ checks }: TestCase): string[] =>
  checks.flatMap(({ expects, shows }) => (shows === 'trivial' ? [] : (expects ?? [])));

export const expectationsOf = (test: TestCase): string[] => unique(allExpectations(test));
export const repeatsOf = (test: TestCase): number => allExpectations(test).length - expectationsOf(test).length;
export function isGuarded({ checks }: TestCase): boolean {
  const real = checks.filter(({ shows }) => isReal(shows));
  return real.length > 0 && real.every((check) => check.isGuarded);
}

const listed = (expectations: string[]): string =>
  shorten(expectations.map((each) => `\`${each}\``).join(', '), 400) || 'nothing in its place';

export function checkChange(before: BaselineTest, test: TestCase): Pick<Regression, 'kind' | 'detail'> | undefined {
  const isRough = before.listedChecks !== undefined;
  if (isRough && before.bodyHash === test.bodyHash && before.listedChecks === test.checks.length) return undefined;
  // The test is as it was, and only this release sees that a check of its own cannot fail. That is a finding by itself.
  if (
    before.bodyHash === test.bodyHash &&
    test.checks.some(({ kind }) => kind === 'vacuous') &&
    test.checks.every(({ via }) => !via) &&
    !test.rows &&
    !test.expectsFailure
  )
    return undefined;
  const now = expectationsOf(test);
  const lost = before.expects.filter((each) => !now.includes(each));
  const added = unique(test.checks.flatMap(({ expects }) => expects ?? [])).filter(
    (each) => !before.expects.includes(each),
  );
  const change = `Before: ${listed(lost)}. After: ${listed(added)}`;

  const strength = strengthOf(test);
  const wasReal = isRough ? before.hadOutcome : isReal(before.strength);
  // To trade a null check for a pinned call is no loss.
  const isGain = !wasReal && isReal(strength);
  if (before.hadOutcome && (countChecks(test)?.outcome ?? 0) === 0 && !isGain) return { kind: 'lost-checks' };
  const weaker = strength && WEAKER[strength];
  // The model also weighs a test's name, and a new name or release takes nothing from the same body.
  const isJudgedAnew = before.bodyHash === test.bodyHash && test.checks.some(({ isDemoted }) => isDemoted);
  if (wasReal && weaker && !isJudgedAnew)
    return { kind: 'lost-strength', detail: lost.length > 0 ? `${weaker}. ${change}` : weaker };
  if (wasReal && !isRough && !before.isGuarded && isGuarded(test) && before.bodyHash !== test.bodyHash)
    return { kind: 'lost-strength', detail: 'now reaches them only under a condition' };
  const fewer = before.expects.length + (before.repeats ?? 0) - allExpectations(test).length;
  // Checks that have become the rows of a table are still there.
  if (lost.length === 0 && fewer > 0 && (before.rows ?? !test.rows) && before.bodyHash !== test.bodyHash)
    return { kind: 'changed', detail: `It has ${plural(fewer, 'check')} fewer` };
  // A check that has moved into a helper of another file is quoted there.
  return lost.some((each) => !now.some((other) => other.endsWith(`: ${each}`)))
    ? { kind: 'changed', detail: change }
    : undefined;
}
