import { createRequire } from 'node:module';
import type { Options } from '@methodatlas/core';
import type { Plugin } from 'vitest/config';
import type { Reporter } from 'vitest/node';
import { MethodAtlasReporter } from './reporter.ts';

/** `plugins: [methodatlas()]`. The result is a plain reporter too, so `reporters: ['methodatlas/vitest']` works. */
export default function methodatlas(options: Options = {}): Plugin & Reporter {
  const reporter = new MethodAtlasReporter(options);
  return {
    name: 'methodatlas',
    api: reporter,

    // Vitest calls `configureVitest` only for projects' plugins, and with `projects` the root is none.
    config: () => ({ test: { globalSetup: [createRequire(import.meta.url).resolve('#vitest-setup')] } }),

    configureVitest({ vitest }) {
      const reporters = vitest.config.reporters as unknown[];
      if (!reporters.includes(reporter)) reporters.push(reporter);
    },

    onInit: reporter.onInit.bind(reporter),
    onTestRunStart: reporter.onTestRunStart.bind(reporter),
    onTestRunEnd: reporter.onTestRunEnd.bind(reporter),
  };
}
