/** Loaded by every Node.js process under `methodatlas run`. It does next to nothing until one turns out to be a runner. */
import Module, { register } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { isMainThread } from 'node:worker_threads';
import { memoize } from '../../support/collections.ts';
import { watchFolder } from '../../support/environment.ts';

interface JestConfigs {
  globalConfig: { reporters?: [string, object][] };
}

const REPORTER = join(__dirname, 'jest.js');

/** Whatever this process starts is a part of its tests. */
function claim(): void {
  process.env.METHODATLAS_RUNNER = String(process.pid);
}

/** On the command line, a reporter would replace those of the configuration. */
function withReporter({ globalConfig, ...rest }: JestConfigs): JestConfigs {
  if (!watchFolder()) return { ...rest, globalConfig };
  claim();
  const { reporters = [['default', {}]] } = globalConfig;
  const isThere = reporters.some(([path]) => path === REPORTER);
  return {
    ...rest,
    globalConfig: Object.freeze({
      ...globalConfig,
      reporters: isThere ? reporters : [...reporters, [REPORTER, {}] as [string, object]],
    }),
  };
}

const withOurConfigs = memoize((exported: { readConfigs: (...args: unknown[]) => Promise<JestConfigs> }) => ({
  ...exported,
  readConfigs: async (...args: unknown[]) => withReporter(await exported.readConfigs(...args)),
}));

if (isMainThread && watchFolder()) {
  const loader = Module as unknown as { _load: (request: string, ...rest: unknown[]) => never };
  const load = loader._load;
  loader._load = function (request, ...rest) {
    const exported = load.call(this, request, ...rest);
    return (request === 'jest-config' ? withOurConfigs(exported) : exported) as never;
  };
  if (/[\\/](?:vitest(?:\.mjs)?|vitest[\\/]dist[\\/]cli\.js)$/.test(process.argv[1] ?? '')) {
    claim();
    register(pathToFileURL(join(__dirname, 'vite-loader.js')));
  }
}
