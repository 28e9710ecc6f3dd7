import { nameOf } from '../languages/index.ts';
import { about, type Rule, securityTests } from './rule.ts';

export const lowConfidence: Rule = {
  id: 'security-test/low-confidence',
  level: 'note',
  priority: 'high',
  title: 'Uncertain security verdict',
  meaning: 'The classifier takes this for a security test, but is less than half sure.',
  remedy: 'Read the test, and record your decision in the override file.',
  find: (evidence) =>
    securityTests(evidence)
      .filter(({ classification }) => classification.confidence < 0.5)
      .map((entry) => {
        const percent = Math.round(entry.classification.confidence * 100);
        return about(
          entry,
          lowConfidence.id,
          `${nameOf(entry.test)} is a security test with only ${percent}% confidence. Settle it in the report's Review view.`,
        );
      }),
};
