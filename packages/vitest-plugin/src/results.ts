import type { RunEnd, TitledResult } from '@methodatlas/core';
import type { TestCase, TestModule, TestSuite, Vitest } from 'vitest/node';
import { passesTagFilter } from './tag-filter.ts';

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

const isTyped = (argument: RegExp): boolean => process.argv.some((each) => argument.test(each));

/** What the command line leaves out. What the configuration leaves out is no excuse at the gate. */
function filtersOf(vitest: Vitest, tags: readonly string[], hasFailed: boolean): string[] {
  const { testNamePattern, watch, changed, related, bail } = vitest.config;
  const { filenamePattern = [] } = vitest as Vitest & { filenamePattern?: string[] };
  return [
    filenamePattern.length > 0 && `paths ${filenamePattern.join(' ')}`,
    testNamePattern && (watch || isTyped(/^(-t|--test-?name-?pattern)/i)) && `names ${testNamePattern.source}`,
    tags.length > 0 && `tags ${tags.join(', ')}`,
    choosesProjects(vitest) && 'some projects',
    (!!changed || !!related) && 'only changed or related files',
    choosesFolder() && 'one folder',
    !!bail && hasFailed && 'stopped early',
  ].flatMap((filter) => (filter ? `vitest: ${filter}` : []));
}

export function runEnd(modules: readonly TestModule[], unhandled: readonly UnhandledError[], vitest: Vitest): RunEnd {
  const { config } = vitest;
  const { testNamePattern, tagsFilter = [] } = config as Vitest['config'] & { tagsFilter?: string[] };
  // Vitest marks tests that a filter leaves out as skipped. Under a filter by line, none can be told from those.
  const isOpaque = isTyped(/\.[cm]?[jt]sx?:\d+$/);
  const results = modules.flatMap((module) =>
    [...module.children.allTests()].map((test): TitledResult => {
      const suites = suitesOf(test);
      const titles = [...suites.map(({ name }) => name), test.name];
      const isLeftOut =
        isOpaque ||
        !tagsFilter.every((expression) => passesTagFilter(expression, test.tags)) ||
        (testNamePattern !== undefined &&
          ![' ', ' > '].some((separator) => testNamePattern.test(titles.join(separator))));
      const project = module.project.name === '' ? undefined : module.project.name;
      return {
        file: module.moduleId,
        project,
        titles,
        line: test.location?.line,
        status: statusOf(test, suites, isLeftOut),
        message: test.result().state === 'failed' ? test.result().errors?.[0]?.message : undefined,
        expectsFailure: test.options.fails === true,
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
  const hasFailed = results.some(({ status }) => status === 'failed');
  const filters = filtersOf(vitest, tagsFilter, hasFailed);
  return {
    results,
    problems,
    filters,
    isPartialList: choosesProjects(vitest) || choosesFolder(),
    replayed: config.mergeReports ? 'the reports that --merge-reports joined' : undefined,
  };
}

const choosesProjects = ({ config }: Vitest): boolean => [config.project].flat().some(Boolean);
const choosesFolder = (): boolean => isTyped(/^--dir/);
