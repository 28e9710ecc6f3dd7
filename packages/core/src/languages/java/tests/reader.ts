import type { TestReader } from '../../language.ts';
import { foreignMethod } from '../../shared/tests/class-helpers.ts';
import { ASSERTIONS, FAILURES } from './assertions.ts';
import { CALL_WORDS, MOCKS, PLATFORM_CLASS } from './mocks.ts';
import { readTests } from './read.ts';
import { jvmTags } from './tags.ts';

export const reader: TestReader = {
  read: readTests,
  tags: jvmTags,
  checks: {
    libraries: [...MOCKS, ...ASSERTIONS],
    packageRoots: ['org', 'com', 'io', 'reactor', 'junit'],
    failures: FAILURES,
    tableName: () => undefined,
    foreignCall: foreignMethod(PLATFORM_CLASS),
    callWords: CALL_WORDS,
  },
};
