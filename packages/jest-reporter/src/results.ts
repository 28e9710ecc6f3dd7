import type { AggregatedResult, Config, TestResult } from '@jest/reporters';
import type { RunEnd, TitledResult } from '@methodatlas/core';
import type { Attempts } from './attempts.ts';

type Assertion = TestResult['testResults'][number];

function statusOf(
  { status, fullName }: Assertion,
  filter: RegExp | undefined,
  passedAll: boolean,
): TitledResult['status'] {
  // Jest calls a test `pending` both when it is skipped and when `-t` leaves it out.
  if (status !== 'passed' && status !== 'failed' && filter && !filter.test(fullName)) return 'filtered';
  if (status === 'passed') return passedAll ? 'passed' : 'flaky';
  return status === 'failed' || status === 'todo' ? status : 'skipped';
}

/** What the command line leaves out. What the configuration leaves out is no excuse at the gate. */
function filtersOf(config: Config.GlobalConfig, { numFailedTests, wasInterrupted }: AggregatedResult): string[] {
  // Jest 29 has one pattern.
  const { testPathPatterns, testPathPattern } = config as Partial<Config.GlobalConfig> & { testPathPattern?: string };
  const paths = testPathPatterns?.patterns.join(' ') ?? testPathPattern;

  const isWatching = config.watch || config.watchAll;
  return [
    paths && `paths ${paths}`,
    config.testNamePattern &&
      (isWatching || isTyped(/^(-t|--test-?name-?pattern)/i)) &&
      `names ${config.testNamePattern}`,
    config.onlyChanged && 'only changed files',
    config.onlyFailures && 'only failed files',
    choosesProjects() && 'some projects',
    isTyped(/^--filter/) && 'a filter module',
    (wasInterrupted || (config.bail > 0 && numFailedTests >= config.bail)) && 'stopped early',
  ].flatMap((filter) => (filter ? `jest: ${filter}` : []));
}

export function runEnd(aggregated: AggregatedResult, config: Config.GlobalConfig, attempts: Attempts): RunEnd {
  const { testResults } = aggregated;
  const { testNamePattern } = config;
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
      status: statusOf(assertion, filter, attempts.passedAll(file, assertion)),
      message: assertion.status === 'failed' ? assertion.failureMessages[0] : undefined,
      expectsFailure: assertion.failing ? true : undefined,
    }));
  });
  const problems = testResults.flatMap(({ testFilePath: file, testExecError }) =>
    testExecError ? [{ file, message: testExecError.message || (testExecError.stack ?? '') }] : [],
  );
  const filters = filtersOf(config, aggregated);
  return { results, problems, filters, isPartialList: choosesProjects() };
}

const isTyped = (flag: RegExp): boolean => process.argv.some((argument) => flag.test(argument));
const choosesProjects = (): boolean => isTyped(/^--(select|ignore)-?projects/i);
