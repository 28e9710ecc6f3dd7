import { aboutRegressions, type Rule } from './rule.ts';

export const notRun: Rule = {
  id: 'security-test/not-run',
  level: 'warning',
  priority: 'high',
  title: 'Security test that no longer runs',
  meaning:
    'The test ran in the baseline. A run that should have included it left it out, in whole or in part, though it is not known to be gone from the source.',
  remedy:
    "Find what keeps the runner from it: a condition, its visibility or name, a failed assumption, or the build's settings.",
  find: (evidence) => [
    ...aboutRegressions(evidence, 'not-run', () => 'ran in the baseline, and did not run now'),
    ...aboutRegressions(evidence, 'fewer-cases', (change) => change),
  ],
};
