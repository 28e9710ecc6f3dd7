import { aboutDiagnostics, type Draft, type Rule } from './rule.ts';

export const failedRun: Rule = {
  id: 'results/failed',
  level: 'error',
  priority: 'high',
  title: 'Failure outside the known tests',
  meaning: 'The run broke off, or something failed that belongs to no known test. A security test may be behind it.',
  remedy: "Read the failure in the test runner's output, mend it, and run the tests again.",
  find: (evidence) => [
    ...aboutDiagnostics(evidence, 'failure'),
    ...evidence.unmatched
      .filter(({ status }) => status === 'failed')
      .map(({ file, name }): Draft => ({
        file,
        line: 1,
        identity: `${file}\n${name}`,
        message: `"${name}" failed, and matches no test declaration for certain.`,
      })),
  ],
};
