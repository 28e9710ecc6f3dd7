import { nameOf } from '../languages/index.ts';
import { statusOf } from '../model/results.ts';
import { countChecks } from '../model/test-case.ts';
import { about, type Rule, securityTests } from './rule.ts';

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
      if (!counts || counts.outcome + counts.interaction > 0 || statusOf(entry) === 'todo') return [];
      const lines = entry.test.checks.map(({ line }) => ({ line, label: 'cannot fail' }));
      const detail =
        lines.length > 0
          ? ': what it has is unfinished, compares constants, is never reached, or has its failure caught or expected'
          : '';
      return about(entry, noChecks.id, `${nameOf(entry.test)} has no check that can fail${detail}.`, lines);
    }),
};
