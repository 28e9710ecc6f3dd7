import { posix } from 'node:path';
import type { LanguageSupport } from '../language.ts';
import { nameOfMethod } from '../shared/tests/class-platform.ts';
import { linkGo } from './tests/linker.ts';

const TEST_FUNCTION = /^(?:Test|Fuzz)\w*$/;

export const go: LanguageSupport = {
  name: 'Go',
  testSuffix: /(?:_test)?\.go$/,
  loadedUnasked: /_test\.go$/,
  foldersArePackages: true,
  extensions: /\.go$/,
  // `go test ./...` passes these by too.
  isCandidate: (file) => file.endsWith('_test.go') && !/(?:^|\/)(?:vendor\/|testdata\/|[_.][^/]*$)/.test(file),
  skim: () => undefined,
  loadParser: async () => (await import('./parse.ts')).loadParser(),
  loadSwitcher: async () => (await import('./switch.ts')).switcher,
  loadWeb: async () => (await import('./web/index.ts')).web,
  loadTestReader: async () => (await import('./tests/reader.ts')).reader,
  platform: {
    readsAllFiles: true,
    link: linkGo,
    asWanted: (facts) => (facts.file.endsWith('_test.go') ? facts : { ...facts, problem: undefined }),
  },
  nameOf: (test) => (TEST_FUNCTION.test(test.method) ? nameOfMethod(test) : `"${test.method}"`),
  mayDeclare: (file, fqcn) =>
    file.endsWith('_test.go') &&
    (posix.dirname(file) === '.' ? !/\.\p{Ll}/u.test(fqcn) : fqcn.startsWith(posix.dirname(file).replaceAll('/', '.'))),
  takesTags: ({ method }) => !TEST_FUNCTION.test(method),
  idioms: {
    interactions: 'AssertCalled(...), AssertExpectations(t), EXPECT()...Times(n) or an assertion on a CallCount()',
    stubbing: 'On(...).Return(...) or EXPECT()...AnyTimes()',
  },
};
