import { createRequire } from 'node:module';
import { createContext, Script } from 'node:vm';
import type * as BabelParser from '@babel/parser';
import type { File } from '@babel/types';
import { LIMITS, TOO_SLOW } from '../../model/limits.ts';
import { openScope } from '../../model/scope.ts';
import { emptyUnit } from '../../model/source-unit.ts';
import { errorCode } from '../../support/errors.ts';
import type { Parse, SourceFile } from '../language.ts';
import { collectDeclarations } from './declarations.ts';
import { JavaScriptLowering } from './lower.ts';
import { collectExports, declareImports } from './modules.ts';
import { RunnerRecogniser } from './runner-calls.ts';

// `import` would first scan the whole parser for its exports, which takes nine times as long.
const babel = createRequire(import.meta.url)('#babel') as typeof BabelParser;

const sandbox = createContext({});
const runWork = new Script('work()');

/** Babel is exponential on nested `<T>(`, and only `vm` can interrupt it. */
function parseInTime({ file, text }: SourceFile): File {
  const syntax: BabelParser.ParserPlugin[] = /\.[cm]?ts$/.test(file)
    ? ['typescript']
    : ['jsx', file.endsWith('.tsx') ? 'typescript' : 'flow'];
  sandbox.work = (): File =>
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
  try {
    return runWork.runInContext(sandbox, { timeout: LIMITS.parseSeconds * 1000 }) as File;
  } catch (error) {
    throw errorCode(error) === 'ERR_SCRIPT_EXECUTION_TIMEOUT' ? new Error(TOO_SLOW) : error;
  }
}

export const parseJavaScript: Parse = (source, markers) => {
  const { text } = source;
  const { program, comments } = parseInTime(source);
  const body = new JavaScriptLowering(text).all(program.body);
  const scope = openScope(undefined, body);
  declareImports(program, scope);

  // Comments by the offset of the code that follows them. A docblock above all code speaks for the whole file.
  const docblocks = new Map<number, string>();
  let header = '';
  const gap = /(?:[\s;]|\/\/.*|\/\*[^]*?\*\/|(?:await|void) )*/y;
  for (const { type, value, end } of comments ?? []) {
    if (!value.includes('@group')) continue;
    gap.lastIndex = end ?? 0;
    gap.test(text);
    docblocks.set(gap.lastIndex, `${docblocks.get(gap.lastIndex) ?? ''}\n${value}`);
    if (type === 'CommentBlock' && (end ?? 0) <= (program.body[0]?.start ?? 0)) header += `${value}\n`;
  }

  const unit = { ...emptyUnit(), program: body };
  const recogniser = new RunnerRecogniser(markers);
  collectDeclarations(source, { body, scope, docblocks, header }, recogniser, unit);
  collectExports(program, body, scope, recogniser, unit);
  return unit;
};
