import { relative, sep } from 'node:path';
import { parseArgs } from 'node:util';
import type {
  AggregatedResult,
  Config,
  Reporter,
  ReporterOnStartOptions,
  Test,
  TestCaseResult,
  TestContext,
  TestResult,
} from '@jest/reporters';
import type { Options, Run } from '@methodatlas/core';
import { startRun } from '@methodatlas/core/start-run';
import { Attempts } from './attempts.ts';
import { reportFolder } from './report-folder.ts';
import { runEnd } from './results.ts';
import { jestPackage } from './running-jest.ts';
import { allTestFiles } from './test-files.ts';

type ReporterClass = new (globalConfig: Config.GlobalConfig) => Reporter;

/** Suites of one folder differ by their configuration file, which only the command line names. */
function runName(rootDir: string): string {
  const options = { config: { type: 'string', short: 'c' } } as const;
  const { config } = parseArgs({ options, strict: false }).values;
  const file =
    typeof config === 'string' && !config.startsWith('{') ? relative(rootDir, config).replaceAll(sep, '/') : '';
  return /^(jest\.config\.\w+|package\.json|)$/.test(file) ? 'jest' : `jest ${file}`;
}

/** `jest --reporters methodatlas`, or `reporters: ['default', ['methodatlas', options]]`. */
export default class MethodAtlasReporter implements Reporter {
  readonly #config: Config.GlobalConfig;
  readonly #options: Options;
  /** Jest's own output, which naming only this reporter would remove, failures included. */
  readonly #usual: Reporter[] = [];
  #attempts = new Attempts();
  #run: Run | undefined;
  #error: Error | undefined;

  constructor(globalConfig: Config.GlobalConfig, options: Options = {}) {
    this.#config = globalConfig;
    this.#options = options;
    if (globalConfig.reporters?.length !== 1) return;
    const jest = jestPackage('@jest/reporters', globalConfig.rootDir) as Record<
      'DefaultReporter' | 'VerboseReporter' | 'SummaryReporter',
      ReporterClass
    >;
    this.#usual = [globalConfig.verbose ? jest.VerboseReporter : jest.DefaultReporter, jest.SummaryReporter].map(
      (Usual) => new Usual(globalConfig),
    );
  }

  async onRunStart(results: AggregatedResult, options: ReporterOnStartOptions): Promise<void> {
    for (const reporter of this.#usual) await reporter.onRunStart?.(results, options);
  }

  async onTestFileStart(test: Test): Promise<void> {
    // Lines tell equal and computed titles apart. Should Jest stop honouring this, the order still does.
    if (!test.context.config.testLocationInResults)
      Reflect.set(test.context, 'config', { ...test.context.config, testLocationInResults: true });
    this.#run ??= this.#start(test.context);
    for (const reporter of this.#usual) await reporter.onTestStart?.(test);
  }

  async onTestCaseResult(test: Test, result: TestCaseResult): Promise<void> {
    this.#attempts.note(test.path, result);
    for (const reporter of this.#usual) await reporter.onTestCaseResult?.(test, result);
  }

  async onTestFileResult(test: Test, result: TestResult, results: AggregatedResult): Promise<void> {
    for (const reporter of this.#usual) await reporter.onTestResult?.(test, result, results);
  }

  async onRunComplete(contexts: Set<TestContext>, results: AggregatedResult): Promise<void> {
    for (const reporter of this.#usual) await reporter.onRunComplete?.(contexts, results);
    // An empty shard must still leave its report, or a merge would miss it.
    const run = this.#run ?? (this.#config.shard ? this.#start(undefined) : undefined);
    this.#run = undefined;
    const passes = (await run?.finish(runEnd(results, this.#config, this.#attempts))) ?? true;
    this.#attempts = new Attempts();
    this.#error = passes ? undefined : new Error('The MethodAtlas gate failed.');
  }

  getLastError(): Error | undefined {
    return this.#error;
  }

  #start(context: TestContext | undefined): Run {
    const { rootDir, shard } = this.#config;
    return startRun({
      cwd: rootDir,
      name: runName(rootDir),
      options: { ...(shard && { shard: `${shard.shardIndex}/${shard.shardCount}` }), ...this.#options },
      sources: () => (context ? allTestFiles(this.#config, context) : []),
      folder: reportFolder(this.#config),
    });
  }
}
