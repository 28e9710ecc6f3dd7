import type { TestReader } from '../../language.ts';
import { foreignMethod } from '../../shared/tests/class-helpers.ts';
import { ASSERTIONS } from './assertions.ts';
import { MOCKS } from './mocks.ts';
import { readTests } from './read.ts';
import { dotnetTags } from './tags.ts';

export const reader: TestReader = {
  read: readTests,
  tags: dotnetTags,
  checks: {
    libraries: [...MOCKS, ...ASSERTIONS],
    packageRoots: [],
    ownFailures: /Xunit/,
    failures: /^(?:|Xunit|Assertion|AssertFailed)Exception$/,
    tableName: () => undefined,
    foreignCall: foreignMethod(
      /^(?:Arg|It|A|Guid|Task|Date\w*|Time\w*|String|Math|List|Stream|Object|System|Enumerable|Convert|Substitute|Mock|Console|Thread|File|Path)$/,
    ),
    callWords: { checks: /^Must(?:Not)?Have/ },
  },
};
