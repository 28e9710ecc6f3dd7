import { aboutRegressions, type Rule } from './rule.ts';

export const removed: Rule = {
  id: 'security-test/removed',
  level: 'warning',
  priority: 'high',
  title: 'Removed security test',
  meaning: 'A security test of the baseline is gone, and was not renamed or moved.',
  remedy: 'Restore the test. If the control is gone too, renew the baseline.',
  find: (evidence) => aboutRegressions(evidence, 'removed', () => 'was a security test in the baseline, and is gone'),
};
