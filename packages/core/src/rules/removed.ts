import type { Rule } from './rule.ts';

export const removed: Rule = {
  id: 'security-test/removed',
  level: 'warning',
  priority: 'high',
  title: 'Removed security test',
  meaning: 'A security test of the baseline is gone, and was not renamed or moved.',
  remedy: 'Restore the test. If the control is gone too, renew the baseline.',
  find: ({ regressions = [] }) =>
    regressions
      .filter(({ kind }) => kind === 'removed')
      .map(({ file, line, testId, name, accepted }) => ({
        file,
        line,
        identity: testId,
        accepted,
        message: `${name} was a security test in the baseline, and is gone.`,
      })),
};
