import type { FrontEnd } from '../language.ts';
import { foreignMethod } from '../shared/class-helpers.ts';
import { ASSERTIONS } from './assertions.ts';
import { MOCKS } from './mocks.ts';
import { loadCSharpParser } from './parse.ts';
import { dotnetTags } from './tags.ts';

export async function loadFrontEnd(): Promise<FrontEnd> {
  return {
    parse: await loadCSharpParser(),
    tags: dotnetTags,
    checks: {
      libraries: [...MOCKS, ...ASSERTIONS],
      packageRoots: [],
      failures: /^(?:|Xunit|Assertion|AssertFailed)Exception$/,
      tableName: () => undefined,
      foreignCall: foreignMethod,
    },
  };
}
