import { nameOf } from '../languages/index.ts';
import { statusOf } from '../model/results.ts';
import { countChecks, type TestCase } from '../model/test-case.ts';
import { about, type Rule, securityTests } from './rule.ts';

const DENIAL =
  /\b(?:reject|den[yi]|refus|forbid|block|prevent|prohibit|disallow|unauth|throw|fail|cannot|can ?t\b|40[139]\b|429\b)|\b(?:not|never|no|n t) (?:\w+ )?(?:allow|accept|permit|grant|authenticat|authoris|authoriz|access|able|log ?in|leak|expos|valid)/;
/** "Does not throw" promises the opposite. */
const NEGATED = /\b(?:not?|never|n ?t|without|doesnt) (?:be |\w+ly )?(?:reject|den[yi]|block|prevent|throw|fail)\w*/g;

/** A test that only runs the code cannot show that it refuses anything. */
function promisesDenial({ method, displayName = '' }: TestCase): boolean {
  const words = `${method.split(' > ').at(-1) ?? ''} ${displayName}`
    .replace(/(?<=[a-z])(?=[A-Z\d])|[_'’]/g, ' ')
    .toLowerCase();
  return DENIAL.test(words.replace(NEGATED, ''));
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
      if (entry.isSound || !counts || counts.outcome + counts.interaction > 0 || statusOf(entry) === 'todo') return [];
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
