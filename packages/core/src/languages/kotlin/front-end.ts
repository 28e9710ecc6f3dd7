import type { CheckRules } from '../../model/library.ts';
import { ASSERTIONS, FAILURES } from '../java/assertions.ts';
import { MOCKS } from '../java/mocks.ts';
import type { FrontEnd } from '../language.ts';
import { foreignMethod } from '../shared/class-helpers.ts';
import { LIBRARIES } from './libraries.ts';
import { UNREAD } from './lower.ts';
import { loadKotlinParser } from './parse.ts';
import { kotlinTags } from './tags.ts';

/** The standard library's functions and those that only run a block. */
const HARMLESS =
  /^(?:\w*(?:[lL]ist|[sS]et|[mM]ap|[aA]rray|[sS]equence|[fF]low)Of\w*|empty[A-Z]\w*|build[A-Z]\w*|print(?:ln)?|run(?:Test|Blocking|BlockingTest|Catching)?|with(?:Context|Timeout|Clue)?|repeat|lazy|launch|async|delay|coroutineScope|slot|clear\w*Mocks|unmockk\w*|let|also|apply|use|to|forEach)$/;

const foreignCall: CheckRules['foreignCall'] = (chain, index, isLast) => {
  const name = chain.links[index]?.name ?? '';
  if (HARMLESS.test(name)) return undefined;
  // Extension functions carry a chain on with checks: `get(url).andIsForbidden()`.
  return foreignMethod(chain, index, isLast || /^and[A-Z]/.test(name));
};

export async function loadFrontEnd(): Promise<FrontEnd> {
  return {
    parse: await loadKotlinParser(),
    tags: kotlinTags,
    checks: {
      libraries: [{ name: 'Kotlin', opaque: [{ call: [UNREAD] }] }, ...LIBRARIES, ...MOCKS, ...ASSERTIONS],
      packageRoots: ['org', 'com', 'io', 'reactor', 'junit'],
      failures: FAILURES,
      tableName: ({ name }) => name,
      foreignCall,
    },
  };
}
