import type { Reporter } from 'vitest/node';

/** In CI a skipped test means that something it needs was not installed, so it fails the run. */
export const noSkips: Reporter = {
  onTestRunEnd(modules) {
    const skipped = modules.flatMap((module) => [...module.children.allTests('skipped')]);
    for (const { fullName } of skipped) console.error(`Skipped, which CI does not allow: ${fullName}`);
    if (skipped.length > 0) process.exitCode = 1;
  },
};
