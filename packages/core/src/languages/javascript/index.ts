import type { LanguageSupport } from '../language.ts';
import { dottedName, filesNamedIn, isTestFile, SCRIPT } from './paths.ts';
import { linkModules } from './tests/linker.ts';

export const javascript: LanguageSupport = {
  name: 'JavaScript or TypeScript',
  extensions: SCRIPT,
  isCandidate: isTestFile,
  // Test folders also hold fixtures and bundles, which can be large, broken on purpose, or video named `.ts`.
  skim: ({ file, text }) =>
    /[.-](test|spec)\.[^./]+$/.test(file) ||
    (/\b[xf]?(it|test|describe|suite|specify)\b|Test|expect|assert|should|export \*/.test(text) &&
      !/\0[^]*\ufffd|\ufffd[^]*\0/.test(text.slice(0, 512)))
      ? undefined
      : { declares: [], mentions: [] },
  loadParser: async () => (await import('./parse.ts')).loadParser(),
  loadSwitcher: async () => (await import('./switch.ts')).switcher,
  loadWeb: async () => (await import('./web/index.ts')).web,
  loadTestReader: async () => (await import('./tests/reader.ts')).reader,
  platform: { readsAllFiles: false, link: linkModules, asWanted: (facts) => facts },
  marksByFunction: true,
  filesNamedIn,
  nameOf: ({ method }) => `"${method}"`,
  mayDeclare: (file, fqcn) => dottedName(file) === fqcn,
  idioms: {
    interactions: 'toHaveBeenCalledWith(...), calledOnce or an assertion on mock.calls',
    stubbing: 'mockReturnValue(...) or stub(...).returns(...)',
  },
};
