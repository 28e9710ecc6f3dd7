import { defineConfig } from 'vitest/config';

const project = (name: string, include: string, testTimeout: number) => ({
  test: { name, include: [include], testTimeout, hookTimeout: testTimeout },
});

export default defineConfig({
  test: {
    projects: [
      project('main', 'test/*.test.ts', 400_000),
      // These two need the network.
      project('install', 'test/install/*.test.ts', 900_000),
      project('live', 'test/live/*.test.ts', 900_000),
    ],
  },
});
