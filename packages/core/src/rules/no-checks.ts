import { statusOf } from '../evidence/status.ts';
import { countChecks } from '../evidence/strength.ts';
import { isVouchedFor } from '../evidence/test.ts';
import { nameOf } from '../languages/index.ts';
import type { TestCase } from '../model/test-case.ts';
import { speaksOfDenial } from '../vocabulary/denial.ts';
import { about, type Rule, securityTests } from './rule.ts';

/** A test that only runs the code cannot show that it refuses anything. */
function promisesDenial({ method, displayName = '' }: TestCase): boolean {
  return speaksOfDenial(`${method.split(' > ').at(-1) ?? ''} ${displayName}`);
}

export const noChecks: Rule = {
  id: 'security-test/no-checks',
  level: 'warning',
  priority: 'high',
  title: 'Security test without a check',
  meaning: 'The test has no check that can fail. It passes whenever the code runs without an error.',
  remedy:
    'Add a check on the result. If it uses an assertion function of your own, name that under "assertions" in the configuration.',
  find: (evidence) =>
    securityTests(evidence).flatMap((entry) => {
      const counts = countChecks(entry.test);
      if (isVouchedFor(entry) || !counts || counts.outcome + counts.interaction > 0 || statusOf(entry) === 'todo')
        return [];
      // The rule for skipped tests says what is wrong with this one.
      if (entry.test.expectsFailure === 'always' && statusOf(entry) === 'skipped') return [];
      const lines = entry.test.checks.map(({ line }) => ({ line, label: 'cannot fail' }));
      const detail =
        lines.length > 0
          ? ': what it has is unfinished, always holds, is never reached, or has its failure caught or expected'
          : '';
      const isDenial = promisesDenial(entry.test);
      const excuse = isDenial || lines.length > 0 ? '' : ' That is enough only if not throwing is the point.';
      const draft = about(
        entry,
        noChecks.id,
        `${nameOf(entry.test)} has no check that can fail${detail}.${excuse}`,
        lines,
      );
      return { ...draft, priority: isDenial ? 'high' : 'medium' };
    }),
};
