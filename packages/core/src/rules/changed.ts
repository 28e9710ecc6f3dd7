import { aboutRegressions, type Rule } from './rule.ts';

export const changed: Rule = {
  id: 'security-test/changed',
  level: 'note',
  priority: 'medium',
  title: 'Changed expectation',
  meaning: 'The test no longer expects what it did in the baseline. It may have been bent to fit a broken control.',
  remedy: 'Confirm that the new behaviour is meant, then renew the baseline.',
  find: (evidence) =>
    aboutRegressions(evidence, 'changed', (change) => `expects something else than in the baseline. ${change}`),
};
