import { aboutDiagnostics, type Rule } from './rule.ts';

export const staleResults: Rule = {
  id: 'results/stale',
  level: 'warning',
  priority: 'high',
  title: 'Stale results',
  meaning: 'These results come from other code than the report is about, so they show nothing of it.',
  remedy: 'Delete the old results, and run the tests again.',
  find: (evidence) => aboutDiagnostics(evidence, 'stale'),
};
