import type { CheckRules } from '../../../model/library.ts';
import { ASSERTIONS, FAILURES } from '../../java/tests/assertions.ts';
import { CALL_WORDS, MOCKS, PLATFORM_CLASS } from '../../java/tests/mocks.ts';
import type { TestReader } from '../../language.ts';
import { foreignMethod } from '../../shared/tests/class-helpers.ts';
import { UNREAD } from '../lower.ts';
import { LIBRARIES } from './libraries.ts';
import { readTests } from './read.ts';
import { kotlinTags } from './tags.ts';

/** The standard library's functions and those that only run a block. */
const HARMLESS =
  /^(?:\w*(?:[lL]ist|[sS]et|[mM]ap|[aA]rray|[sS]equence|[fF]low)Of\w*|empty[A-Z]\w*|build[A-Z]\w*|print(?:ln)?|run(?:Test|Blocking|BlockingTest|Catching)?|with(?:Context|Timeout|Clue)?|repeat|lazy|launch|async|delay|coroutineScope|slot|clear\w*Mocks|unmockk\w*|let|also|apply|use|to|forEach)$/;

const foreignOnJvm = foreignMethod(PLATFORM_CLASS);

const foreignCall: CheckRules['foreignCall'] = (chain, index, isLast) => {
  const name = chain.links[index]?.name ?? '';
  if (HARMLESS.test(name)) return undefined;
  // Extension functions carry a chain on with checks: `get(url).andIsForbidden()`.
  return foreignOnJvm(chain, index, isLast || /^and[A-Z]/.test(name));
};

export const reader: TestReader = {
  read: readTests,
  tags: kotlinTags,
  checks: {
    libraries: [{ name: 'Kotlin', opaque: [{ call: [UNREAD] }] }, ...LIBRARIES, ...MOCKS, ...ASSERTIONS],
    packageRoots: ['org', 'com', 'io', 'reactor', 'junit'],
    failures: FAILURES,
    tableName: ({ name }) => name,
    foreignCall,
    callWords: CALL_WORDS,
  },
};
