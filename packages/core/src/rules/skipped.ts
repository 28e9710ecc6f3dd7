import { nameOf } from '../model/entry.ts';
import { statusOf } from '../model/results.ts';
import { about, type Rule, securityTests } from './rule.ts';

export const skipped: Rule = {
  id: 'security-test/skipped',
  level: 'warning',
  priority: 'high',
  title: 'Skipped security test',
  meaning: 'The test is switched off or not written yet, so it verifies nothing.',
  remedy: 'Switch the test on, or write it.',
  find: (evidence) =>
    securityTests(evidence).flatMap((entry) => {
      const status = statusOf(entry);
      if (status !== 'skipped' && status !== 'todo') return [];
      return about(
        entry,
        skipped.id,
        `${nameOf(entry.test)} is ${status === 'todo' ? 'still to be written' : 'skipped'}.`,
      );
    }),
};
