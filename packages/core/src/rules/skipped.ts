import { countingExecutions, countOf, statusOf } from '../evidence/status.ts';
import { nameOf } from '../languages/index.ts';
import type { Entry } from '../model/atlas.ts';
import { about, type Rule, securityTests } from './rule.ts';

function howSkipped({ test, outcome }: Entry): string {
  const executions = outcome.kind === 'matched' ? countingExecutions(outcome.executions) : [];
  const skips = executions.filter(({ status }) => status === 'skipped');
  if (skips.some(({ wasExpectedToFail }) => wasExpectedToFail))
    return `${test.expectsFailure === 'marked' ? 'marked in part or under a condition as ' : ''}expected to fail, and so verifies nothing`;
  if (skips.length === executions.length) return 'skipped';
  return `skipped in ${skips.length} of ${countOf(executions)} executions, such as ${skips[0]?.name ?? ''}`;
}

export const skipped: Rule = {
  id: 'security-test/skipped',
  level: 'warning',
  priority: 'high',
  title: 'Skipped security test',
  meaning:
    'The test, or some of its cases, is switched off, expected to fail or not written yet, and verifies nothing there.',
  remedy: 'Switch the test on, or write it.',
  find: (evidence) =>
    securityTests(evidence).flatMap((entry) => {
      const status = statusOf(entry);
      if (status !== 'skipped' && status !== 'todo') return [];
      return about(
        entry,
        skipped.id,
        `${nameOf(entry.test)} is ${status === 'todo' ? 'still to be written' : howSkipped(entry)}.`,
      );
    }),
};
