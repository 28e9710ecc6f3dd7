import { posix } from 'node:path';
import type { LanguageSupport } from '../language.ts';
import { nameOfMethod } from '../shared/class-platform.ts';
import { linkGo } from './linker.ts';

const TEST_FUNCTION = /^(?:Test|Fuzz)\w*$/;

export const go: LanguageSupport = {
  name: 'Go',
  extensions: /\.go$/,
  // `go test ./...` passes these by too.
  isCandidate: (file) => file.endsWith('_test.go') && !/(?:^|\/)(?:vendor\/|testdata\/|[_.][^/]*$)/.test(file),
  skim: () => undefined,
  loadFrontEnd: async () => (await import('./front-end.ts')).loadFrontEnd(),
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
