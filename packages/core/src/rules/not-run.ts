import { aboutRegressions, type Rule } from './rule.ts';

export const notRun: Rule = {
  id: 'security-test/not-run',
  level: 'warning',
  priority: 'high',
  title: 'Security test that no longer runs',
  meaning: 'The test ran in the baseline. It is still in the source, but a run that should have included it did not.',
  remedy:
    "Find what keeps the runner from it: a condition, its visibility or name, a failed assumption, or the build's settings.",
  find: (evidence) => aboutRegressions(evidence, 'not-run', () => 'ran in the baseline, and did not run now'),
};
