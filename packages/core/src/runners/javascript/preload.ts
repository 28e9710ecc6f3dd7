/** Loaded by every Node.js process under `methodatlas run`. It does next to nothing until one turns out to be a runner. */
import Module, { createRequire, register } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { isMainThread } from 'node:worker_threads';
import { memoize } from '../../support/collections.ts';
import { watchFolder } from '../../support/environment.ts';
import type { JestConfigs } from './jest-trials.ts';
import type { Runtime } from './switched.ts';

const REPORTER = join(__dirname, 'jest.js');

if (process.env.METHODATLAS_SWITCHES) createRequire(__filename)('./switched.cjs');
const { methodAtlas: switched } = process as { methodAtlas?: Runtime };

/** Whatever this process starts is a part of its tests. */
function claim(): void {
  process.env.METHODATLAS_RUNNER = String(process.pid);
}

/** On the command line, a reporter would replace those of the configuration. */
function withReporter(given: JestConfigs): JestConfigs {
  if (!watchFolder()) return given;
  const { reporters = [['default', {}]] } = given.globalConfig;
  const all: typeof reporters = reporters.some(([path]) => path === REPORTER)
    ? reporters
    : [...reporters, [REPORTER, {}]];
  const watched = { ...given, globalConfig: Object.freeze({ ...given.globalConfig, reporters: all }) };
  const configs = switched?.withSwitches(watched) ?? watched;
  claim();
  return configs;
}

const withOurConfigs = (exported: { readConfigs: (...args: unknown[]) => Promise<JestConfigs> }): object => ({
  ...exported,
  readConfigs: async (...args: unknown[]) => withReporter(await exported.readConfigs(...args)),
});

const mayBeRunner = isMainThread && watchFolder() !== undefined;
const replacements = new Map<string, (exported: never) => object>();
if (mayBeRunner) replacements.set('jest-config', memoize(withOurConfigs));
if (switched) replacements.set('@jest/transform', memoize(switched.withSwitchedText));
if (replacements.size > 0) {
  const loader = Module as unknown as { _load: (request: string, ...rest: unknown[]) => unknown };
  const load = loader._load;
  loader._load = function (request, ...rest) {
    const exported = load.call(this, request, ...rest);
    return replacements.get(request)?.(exported as never) ?? exported;
  };
}

if (mayBeRunner && /[\\/](?:vitest(?:\.mjs)?|vitest[\\/]dist[\\/]cli\.js)$/.test(process.argv[1] ?? '')) {
  switched?.noteLaunch();
  claim();
  register(pathToFileURL(join(__dirname, 'vite-loader.js')));
}
