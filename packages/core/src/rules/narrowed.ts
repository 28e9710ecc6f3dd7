import { aboutRegressions, type Rule } from './rule.ts';

export const narrowed: Rule = {
  id: 'scan/narrowed',
  level: 'warning',
  priority: 'high',
  title: 'Security test out of scope',
  meaning: 'A security test of the baseline is no longer looked at, so nothing is known of it.',
  remedy: 'Bring its file back into the scan. If it is meant to stay out, renew the baseline.',
  find: (evidence) =>
    aboutRegressions(
      evidence,
      'narrowed',
      (cause) => `was a security test in the baseline, and is out of scope now: ${cause}`,
    ),
};
