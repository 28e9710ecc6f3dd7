import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';
import { leftToCi, SLOW } from './test/support/left-to-ci.ts';
import { noSkips } from './test/support/no-skips.ts';

const project = (name: string, testTimeout: number, include = [`test/${name}/*.test.ts`], exclude: string[] = []) => ({
  test: { name, include, exclude, testTimeout, hookTimeout: testTimeout },
});

export default defineConfig({
  test: {
    // A worker mostly waits for the command that it tests, so no core is kept back.
    maxWorkers: availableParallelism(),
    reporters: process.env.METHODATLAS_REQUIRE_TOOLCHAINS ? ['default', noSkips] : ['default', leftToCi],
    projects: [
      project('main', 400_000, ['test/!(toolchains|install|live)/*.test.ts'], SLOW),
      project('slow', 400_000, SLOW),
      project('toolchains', 600_000),
      // These two need the network.
      project('install', 900_000),
      project('live', 900_000),
    ],
  },
});
