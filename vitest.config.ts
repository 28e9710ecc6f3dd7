import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';
import { leftToCi } from './test/support/left-to-ci.ts';
import { noSkips } from './test/support/no-skips.ts';

const project = (name: string, include: string, testTimeout: number) => ({
  test: { name, include: [`test/${include}/*.test.ts`], testTimeout, hookTimeout: testTimeout },
});

export default defineConfig({
  test: {
    // A worker mostly waits for the command that it tests, so no core is kept back.
    maxWorkers: availableParallelism(),
    reporters: process.env.METHODATLAS_REQUIRE_TOOLCHAINS ? ['default', noSkips] : ['default', leftToCi],
    projects: [
      project('main', '!(slow|toolchains|install|live)', 400_000),
      project('slow', 'slow', 400_000),
      project('toolchains', 'toolchains', 600_000),
      // These two need the network.
      project('install', 'install', 900_000),
      project('live', 'live', 900_000),
    ],
  },
});
