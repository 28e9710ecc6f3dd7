import type { AggregatedResult, TestResult } from '@jest/reporters';
import type { RunEnd, TitledResult } from 'methodatlas/core';

type Assertion = TestResult['testResults'][number];

function statusOf(
  { status, invocations = 1, fullName }: Assertion,
  filter: RegExp | undefined,
): TitledResult['status'] {
  // Jest calls a test `pending` both when it is skipped and when `-t` leaves it out.
  if (status !== 'passed' && status !== 'failed' && filter && !filter.test(fullName)) return 'filtered';
  if (status === 'passed') return invocations > 1 ? 'flaky' : 'passed';
  return status === 'failed' || status === 'todo' ? status : 'skipped';
}

export function runEnd({ testResults }: AggregatedResult, testNamePattern: string | undefined): RunEnd {
  const filter = testNamePattern ? new RegExp(testNamePattern, 'i') : undefined;
  const seen = new Map<string, number>();
  const results = testResults.flatMap(({ testFilePath: file, displayName, testResults: assertions }) => {
    // A file comes once for each project, and projects need not have names.
    const turn = (seen.get(file) ?? 0) + 1;
    seen.set(file, turn);
    const project = displayName?.name ?? (turn > 1 ? `project ${turn}` : undefined);
    return assertions.map((assertion): TitledResult => ({
      file,
      project,
      titles: [...assertion.ancestorTitles, assertion.title],
      line: assertion.location?.line,
      status: statusOf(assertion, filter),
    }));
  });
  const problems = testResults.flatMap(({ testFilePath: file, testExecError }) =>
    testExecError ? [{ file, message: testExecError.message || (testExecError.stack ?? '') }] : [],
  );
  return { results, problems };
}
