/** Gives Jest the switched text, and notes its tests in the journal. In a trial it runs the steps of the plan. */
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { groupBy, memoize, unique } from '../../support/collections.ts';
import { type AnyFunction, memberOf } from './guards.ts';
import { beginGroup, beginTest, endTest, note, noteLaunch, plan, session, switchedText, switches } from './journal.ts';
import { withoutTypeChecks } from './ts-jest.ts';

interface Entry {
  type: 'test' | 'describeBlock';
  name: string;
  parent?: Entry;
  children: Entry[];
  errors: unknown[];
  failing?: boolean;
  mode?: string;
}

interface Environment {
  global: Record<symbol | string, unknown>;
  handleTestEvent?: (event: { name: string; test?: Entry }, state: { rootDescribeBlock: Entry }) => unknown;
}

interface ProjectConfig {
  id?: string;
  name?: string;
  rootDir: string;
  cacheDirectory: string;
  testRunner: string;
  testPathIgnorePatterns: string[];
  transform: [string, string, object][];
  globals: Record<string, object | undefined>;
  displayName?: { name: string };
  /** What the user has configured, where we have changed it. */
  methodAtlas?: Pick<ProjectConfig, 'testRunner' | 'testPathIgnorePatterns'>;
}

export interface JestConfigs {
  globalConfig: { reporters?: [string, object][] };
  configs: ProjectConfig[];
}

const RETRIES = Symbol.for('RETRY_TIMES');
const RUNNER = join(__dirname, 'jest-runner.cjs');

export function withSwitches({ globalConfig, configs, ...rest }: JestConfigs): JestConfigs {
  noteLaunch();
  // Coverage of switched code is of no use, and must not replace the user's.
  const always = { collectCoverage: false, coverageThreshold: undefined, watch: false, watchAll: false };
  const files = plan()?.steps.map(({ group }) => group.replace(/[^\w]/g, '\\$&'));
  const ofTrial = files && {
    reporters: [],
    maxWorkers: 1,
    runInBand: true,
    shard: undefined,
    bail: 0,
    json: false,
    outputFile: undefined,
    testResultsProcessor: undefined,
    forceExit: true,
    detectOpenHandles: false,
    updateSnapshot: 'none',
    randomize: false,
    onlyFailures: false,
  };
  return {
    ...rest,
    globalConfig: Object.freeze({ ...globalConfig, ...always, ...ofTrial }),
    configs: configs.map((config) => ({
      ...config,
      methodAtlas: { testRunner: config.testRunner, testPathIgnorePatterns: config.testPathIgnorePatterns },
      testRunner: RUNNER,
      testPathIgnorePatterns: [
        ...config.testPathIgnorePatterns,
        ...(files ? [`^(?!(?:${unique(files).join('|')})$)`] : []),
      ],
    })),
  };
}

interface Transformed {
  code: string;
}
type Transform = (path: string, options: unknown, source?: string) => Transformed | Promise<Transformed>;
type Transformer = Record<'transform' | 'transformAsync', Transform> & { shouldTransform: (path: string) => boolean };
export interface TransformPackage {
  createScriptTransformer: (config: ProjectConfig, ...rest: unknown[]) => Promise<Transformer>;
}

/** Switched files go through a transformer of their own, whose cache is not the user's and which checks no types. */
export function withSwitchedText(exported: TransformPackage): TransformPackage {
  // The configuration is a part of the key under which Jest keeps what it has transformed.
  const usersConfig = memoize(({ methodAtlas, ...config }: ProjectConfig): ProjectConfig => ({
    ...config,
    ...methodAtlas,
  }));
  const ownConfig = memoize((config: ProjectConfig): ProjectConfig => {
    const ofGlobals = config.globals['ts-jest'];
    const unchecked = (options = {}): object =>
      withoutTypeChecks({ ...ofGlobals, ...options }, config.rootDir, session);
    return {
      ...config,
      cacheDirectory: join(switches().cacheFolder, 'jest'),
      globals: ofGlobals ? { ...config.globals, 'ts-jest': unchecked() } : config.globals,
      transform: config.transform.map(([pattern, path, options]) => [
        pattern,
        path,
        /ts-jest|jest-preset-angular/.test(path) ? unchecked(options) : options,
      ]),
    };
  });
  return {
    ...exported,
    async createScriptTransformer(config, ...rest) {
      // What a compiler reads in place of the disk.
      const texts = new Map<string, string>();
      const [usual, own] = await Promise.all([
        exported.createScriptTransformer(usersConfig(config), ...rest),
        exported.createScriptTransformer(ownConfig(usersConfig(config)), texts),
      ]);
      const shouldTransform = usual.shouldTransform.bind(usual);
      usual.shouldTransform = (path) => path !== RUNNER && shouldTransform(path);
      for (const name of ['transform', 'transformAsync'] as const) {
        const transform = usual[name].bind(usual);
        usual[name] = (path, options, source) => {
          const text = switchedText(path);
          if (text === undefined) return transform(path, options, source);
          texts.set(path, text);
          const result = own[name](path, options, text);
          // A transformer that goes to the disk by itself drops the switches, and must not leave them looking unreached.
          const check = ({ code }: Transformed): void => {
            if (!code.includes('methodAtlas')) note('u', path);
          };
          if ('then' in result) result.then(check, () => undefined);
          else check(result);
          return result;
        };
      }
      return usual;
    },
  };
}

const testsIn = (entry: Entry): Entry[] => (entry.type === 'test' ? [entry] : entry.children.flatMap(testsIn));
const titlesOf = (entry: Entry): string[] => (entry.parent ? [...titlesOf(entry.parent), entry.name] : []);

/** Stands before the configured test runner, which it gives the same arguments. */
export function runTestFile(
  ...args: [{ updateSnapshot?: string }, ProjectConfig, Environment, unknown, string]
): unknown {
  const [{ updateSnapshot }, config, environment, , group] = args;
  const known = new Map<Entry, { key: string; step?: number }>();
  const handle = environment.handleTestEvent?.bind(environment);

  const begin = (root: Entry): void => {
    const tests = new Map(testsIn(root).map((test, at) => [test, `${config.id ?? config.name ?? ''} ${group} ${at}`]));
    for (const [test, key] of tests) known.set(test, { key });
    const steps = plan()?.steps.map(({ key }, step) => ({ key, step }));
    if (!steps) return;
    environment.global[RETRIES] = 0;
    const byKey = groupBy(steps, ({ key }) => key);
    const keep = (entry: Entry): Entry[] => {
      if (entry.type !== 'test') return (entry.children = entry.children.flatMap(keep)).length > 0 ? [entry] : [];
      return (byKey.get(tests.get(entry) ?? '') ?? []).map((step) => {
        const copy = { ...entry, errors: [], concurrent: false };
        known.set(copy, step);
        return copy;
      });
    };
    keep(root);
  };

  environment.handleTestEvent = async (event, state) => {
    const { name, test } = event;
    const identity = test && known.get(test);
    if (name === 'run_start') begin(state.rootDescribeBlock);
    if (test && identity && name === 'test_start') {
      // A snapshot is found by how often the test has asked for one.
      const expect = environment.global.expect as { getState(): { snapshotState?: { clear(): void } } } | undefined;
      if (plan()) expect?.getState().snapshotState?.clear();
      beginTest({
        ...identity,
        group,
        titles: titlesOf(test),
        project: config.displayName?.name,
        retries: Number(environment.global[RETRIES]) || undefined,
        updatesSnapshots: updateSnapshot === 'all' || undefined,
      });
    }
    await handle?.(event, state);
    if (!test || !identity || !/^test_(?:done|skip|todo)$/.test(name)) return;
    const [error] = test.errors.flat();
    const hasRun = name === 'test_done' && !test.failing;
    endTest({
      key: identity.key,
      status: !hasRun ? 'skipped' : test.errors.length > 0 ? 'failed' : 'passed',
      message: String(memberOf(error, 'message') ?? error),
    });
  };
  beginGroup(group);
  const runner: unknown = createRequire(__filename)(config.methodAtlas?.testRunner ?? '');
  return ((memberOf(runner, 'default') ?? runner) as AnyFunction)(...args);
}
