import type { FrontEnd } from '../language.ts';
import { linkModules } from './linker.ts';

const TEST_FILE = /(?:[.-]test|\.spec|\.e2e-spec)\.[^./]+$|(?:^|\/)(?:tests?|__tests__)\//;

export const javascript: FrontEnd = {
  extensions: /(?<!\.d)\.[cm]?[jt]sx?$/,
  isCandidate: (file) => TEST_FILE.test(file),
  // Test folders also hold fixtures and bundles, which can be large, broken on purpose, or video named `.ts`.
  skim: ({ file, text }) =>
    /[.-](test|spec)\.[^./]+$/.test(file) ||
    (/\b[xf]?(it|test|describe|suite|specify)\b|Test|expect|assert|should|export \*/.test(text) &&
      !/\0[^]*\ufffd|\ufffd[^]*\0/.test(text.slice(0, 512)))
      ? undefined
      : { declares: [], mentions: [] },
  loadParser: async () => (await import('./parse.ts')).parseJavaScript,
  link: linkModules,
};
