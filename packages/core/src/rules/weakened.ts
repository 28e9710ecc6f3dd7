import type { Rule } from './rule.ts';

export const weakened: Rule = {
  id: 'security-test/weakened',
  level: 'warning',
  priority: 'high',
  title: 'Weakened security test',
  meaning: 'Since the baseline, the test has lost all its checks on results, or no longer counts as a security test.',
  remedy: 'Put back what the test verified. If the change is meant, renew the baseline.',
  find: ({ regressions = [] }) =>
    regressions
      .filter(({ kind }) => kind !== 'removed')
      .map(({ file, line, testId, name, accepted, kind }) => {
        const loss =
          kind === 'lost-checks'
            ? 'had outcome checks in the baseline, and has none now'
            : 'was a security test in the baseline, and is not now';
        return { file, line, testId, identity: testId, accepted, message: `${name} ${loss}.` };
      }),
};
