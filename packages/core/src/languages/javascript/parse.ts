import { createRequire } from 'node:module';
import { createContext, Script } from 'node:vm';
import type * as BabelParser from '@babel/parser';
import type { File } from '@babel/types';
import { LIMITS, TOO_SLOW } from '../../model/limits.ts';
import { errorCode } from '../../support/errors.ts';
import type { Span } from '../../syntax/expression.ts';
import type { Parse, SourceFile } from '../language.ts';
import { moduleOf } from './declarations.ts';

// `import` would first scan the whole parser for its exports, which takes nine times as long.
const babel = createRequire(import.meta.url)('#babel') as typeof BabelParser;

const sandbox = createContext({});
const runWork = new Script('work()');

/** Where Babel may try one reading and then another. It is exponential in how deeply these nest. */
const AMBIGUOUS = /[>?]\s*[(/]/g;
const MOST_UNWATCHED = 8;

/** Only `vm` can interrupt Babel, and it starts a thread for that, which costs more than parsing a small file. */
function parseInTime({ file, text }: SourceFile): File {
  const syntax: BabelParser.ParserPlugin[] = /\.[cm]?ts$/.test(file)
    ? ['typescript']
    : ['jsx', file.endsWith('.tsx') ? 'typescript' : 'flow'];
  const work = (): File =>
    babel.parse(text, {
      sourceType: 'unambiguous',
      // Faults that leave the tree whole, such as a name declared twice, are the compiler's business.
      errorRecovery: true,
      attachComment: false,
      allowAwaitOutsideFunction: true,
      allowReturnOutsideFunction: true,
      plugins: [
        ...syntax,
        'decorators-legacy',
        'decoratorAutoAccessors',
        'deprecatedImportAssert',
        'explicitResourceManagement',
      ],
    });
  if ((text.match(AMBIGUOUS)?.length ?? 0) <= MOST_UNWATCHED) return work();
  sandbox.work = work;
  try {
    return runWork.runInContext(sandbox, { timeout: LIMITS.parseSeconds * 1000 }) as File;
  } catch (error) {
    throw errorCode(error) === 'ERR_SCRIPT_EXECUTION_TIMEOUT' ? new Error(TOO_SLOW) : error;
  }
}

export const loadParser = (): Parse => (source) => {
  const { program, comments } = parseInTime(source);
  return { ...moduleOf(program, source.text), comments: comments as Span[] | undefined };
};
