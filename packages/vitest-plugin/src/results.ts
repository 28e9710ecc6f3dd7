import type { RunEnd, TitledResult } from 'methodatlas/core';
import type { TestCase, TestModule, TestSuite, Vitest } from 'vitest/node';

export interface UnhandledError {
  message: string;
  VITEST_TEST_PATH?: unknown;
}

function suitesOf({ parent }: TestCase | TestSuite): TestSuite[] {
  return parent.type === 'module' ? [] : [...suitesOf(parent), parent];
}

function statusOf(test: TestCase, suites: TestSuite[], isLeftOut: boolean): TitledResult['status'] {
  const { state } = test.result();
  if (state === 'passed') return test.diagnostic()?.flaky ? 'flaky' : 'passed';
  if (state === 'failed') return 'failed';
  // Still pending: the run was cancelled.
  if (state === 'pending' || isLeftOut) return 'filtered';
  if (test.options.mode === 'todo') return 'todo';
  // A failing `beforeAll` leaves its tests skipped, where Jest fails them.
  const hookFailed = [test.module, ...suites].some((suite) => suite.errors().length > 0);
  return test.options.mode === 'run' && hookFailed ? 'failed' : 'skipped';
}

export function runEnd(
  modules: readonly TestModule[],
  unhandled: readonly UnhandledError[],
  { config }: Vitest,
): RunEnd {
  const { testNamePattern, tagsFilter } = config as Vitest['config'] & { tagsFilter?: string[] };
  // Vitest marks tests that a filter leaves out as skipped. Under a filter by tag or line, none can be told from those.
  const isOpaque =
    (tagsFilter?.length ?? 0) > 0 || process.argv.some((argument) => /\.[cm]?[jt]sx?:\d+$/.test(argument));
  const results = modules.flatMap((module) =>
    [...module.children.allTests()].map((test): TitledResult => {
      const suites = suitesOf(test);
      const titles = [...suites.map(({ name }) => name), test.name];
      const isLeftOut =
        isOpaque ||
        (testNamePattern !== undefined &&
          ![' ', ' > '].some((separator) => testNamePattern.test(titles.join(separator))));
      const project = module.project.name === '' ? undefined : module.project.name;
      return {
        file: module.moduleId,
        project,
        titles,
        line: test.location?.line,
        status: statusOf(test, suites, isLeftOut),
      };
    }),
  );
  const problems = modules.flatMap((module) =>
    [module, ...module.children.allSuites()].flatMap((suite) =>
      suite
        .errors()
        .slice(0, 1)
        .map(({ message }) => ({ file: module.moduleId, message })),
    ),
  );
  // A check in a promise that nobody awaits fails the run, and no test.
  for (const { message, VITEST_TEST_PATH: path } of unhandled)
    problems.push({ file: typeof path === 'string' ? path : config.root, message: `unhandled error: ${message}` });
  return { results, problems };
}
