import type { FrontEnd } from '../language.ts';
import { foreignMethod } from '../shared/class-helpers.ts';
import { ASSERTIONS, FAILURES } from './assertions.ts';
import { MOCKS } from './mocks.ts';
import { loadJavaParser } from './parse.ts';
import { jvmTags } from './tags.ts';

export async function loadFrontEnd(): Promise<FrontEnd> {
  return {
    parse: await loadJavaParser(),
    tags: jvmTags,
    checks: {
      libraries: [...MOCKS, ...ASSERTIONS],
      packageRoots: ['org', 'com', 'io', 'reactor', 'junit'],
      failures: FAILURES,
      tableName: () => undefined,
      foreignCall: foreignMethod,
    },
  };
}
