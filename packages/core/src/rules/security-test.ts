import { categoriesOf, decimal, scoreOf } from '../evidence/entry.ts';
import { statusOf } from '../evidence/status.ts';
import { nameOf } from '../languages/index.ts';
import { disagreement } from './placebo.ts';
import { about, type Rule, securityTests } from './rule.ts';

export const securityTest: Rule = {
  id: 'security-test',
  level: 'note',
  priority: 'low',
  title: 'Security test',
  meaning: 'This test verifies a security control. It is listed as evidence, and is not a fault.',
  remedy: 'Nothing needs doing. If the verdict or the category is wrong, record the right one in the override file.',
  find: (evidence) =>
    securityTests(evidence).map((entry) => {
      const [category] = categoriesOf(entry);
      const { reason, confidence } = entry.classification;
      const score = scoreOf(entry);
      const figures = `Interaction score: ${score === undefined ? 'none' : decimal(score)}. Confidence: ${Math.round(confidence * 100)}%. Status: ${statusOf(entry)}.`;
      const rule = category ? `security/${category}` : 'security-test';
      const draft = about(entry, rule, `${nameOf(entry.test)}: ${reason} ${figures}${disagreement(entry)}`);
      draft.rule = rule;
      return draft;
    }),
};
