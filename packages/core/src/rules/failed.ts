import { countOf, statusOf } from '../evidence/status.ts';
import { nameOf } from '../languages/index.ts';
import { about, type Rule, securityTests } from './rule.ts';

export const failed: Rule = {
  id: 'security-test/failed',
  level: 'error',
  priority: 'critical',
  title: 'Failed security test',
  meaning: 'The test ran and failed, so the control that it verifies may not hold.',
  remedy: "Read the failure in the test runner's output, then mend the control or the test.",
  find: (evidence) =>
    securityTests(evidence)
      .filter((entry) => statusOf(entry) === 'failed')
      .map((entry) => {
        const executions = entry.outcome.kind === 'matched' ? entry.outcome.executions : [];
        const failures = executions.filter(({ status }) => status === 'failed');
        const which =
          executions.length > 1
            ? ` in ${failures.length} of ${countOf(executions)} executions, such as ${failures[0]?.name ?? ''}`
            : '';
        return about(entry, failed.id, `${nameOf(entry.test)} failed${which}.`);
      }),
};
