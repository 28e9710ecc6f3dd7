import type { Reporter } from 'vitest/node';

export const SLOW = [
  'test/prove/*.test.ts',
  'test/runners/*.test.ts',
  'test/manual/commands.test.ts',
  'test/classify/providers.test.ts',
  'test/cli/robustness.test.ts',
  'test/decisions/write-back.test.ts',
  'test/gate/{baseline,rows}.test.ts',
  'test/guards/disarmed.test.ts',
  'test/outputs/worth.test.ts',
  'test/checks/strength.test.ts',
];

const LEFT_TO_CI = [
  `npm run test:slow, as they start a runner or the program hundreds of times, or wait for time limits:\n    ${SLOW.join('\n    ')}`,
  'npm run test:toolchains, as they need Java, .NET, Python, Go and browsers',
  'npm run test:install, as they need the npm registry',
];

/** Says what `npm test` has not covered. */
export const leftToCi: Reporter = {
  onTestRunEnd(modules) {
    if (!modules.some(({ project }) => project.name === 'main')) return;
    const skipped = modules.flatMap((module) => [...module.children.allTests('skipped')]).length;
    const more =
      skipped > 0 ? [`${skipped} that were skipped here, as they need openssl, cosign or METHODATLAS_SAMPLES`] : [];
    console.log(['These tests are left to .ci/run:', ...LEFT_TO_CI, ...more].join('\n  '));
  },
};
