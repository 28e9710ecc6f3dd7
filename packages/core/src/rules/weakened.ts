import { aboutRegressions, type Rule } from './rule.ts';

export const weakened: Rule = {
  id: 'security-test/weakened',
  level: 'warning',
  priority: 'high',
  title: 'Weakened security test',
  meaning:
    'Since the baseline, the test has lost its real checks, rows of its table or a subclass that ran it, or no longer counts as a security test.',
  remedy: 'Put back what the test verified. If the change is meant, renew the baseline.',
  find: (evidence) => [
    ...aboutRegressions(evidence, 'lost-checks', () => 'had outcome checks in the baseline, and has none now'),
    ...aboutRegressions(evidence, 'lost-strength', (change) => `had real checks in the baseline, and ${change}`),
    ...aboutRegressions(evidence, 'lost-rows', (change) => change),
    ...aboutRegressions(evidence, 'lost-verdict', () => 'was a security test in the baseline, and is not now'),
  ],
};
