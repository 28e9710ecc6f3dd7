import type { Reporter } from 'vitest/node';

/** The projects that `npm test` does not run. */
const LEFT_TO_CI = {
  slow: 'they start Jest, Vitest and bundlers hundreds of times, which takes minutes',
  toolchains: 'they need Java, .NET, Python, Go and browsers',
  install: 'they need the npm registry',
};

/** Says what a run has not covered. */
export const leftToCi: Reporter = {
  onTestRunEnd(modules) {
    const ran = new Set(modules.map(({ project }) => project.name));
    const skipped = modules.flatMap((module) => [...module.children.allTests('skipped')]).length;
    const lines = Object.entries(LEFT_TO_CI).flatMap(([name, why]) =>
      ran.has(name) ? [] : `  test/${name}/ (npm run test:${name}), as ${why}`,
    );
    if (skipped > 0)
      lines.push(`  ${skipped} skipped here, as they need openssl, cosign, Node.js 26 or METHODATLAS_SAMPLES`);
    if (ran.has('main')) console.log(['Left to .ci/run:', ...lines].join('\n'));
  },
};
