/** The calls of a JavaScript module that may declare tests, and what it exports for other test files. */
import { emptyUnit, type TestUnit } from '../../../model/test-unit.ts';
import type { Expression } from '../../../syntax/expression.ts';
import type { Module } from '../../../syntax/module.ts';
import { rewriteAll } from '../../../syntax/rewrite.ts';
import { openScope } from '../../../syntax/scope.ts';
import type { SourceFile } from '../../language.ts';
import { catchWalker, swallowedBlock } from '../../shared/tests/swallowing.ts';
import { programOf } from '../declarations.ts';
import { collectDeclarations } from './declarations.ts';
import { collectExports } from './exports.ts';
import { RunnerRecogniser } from './runner-calls.ts';

/** The comments with tags, by the offset of the code that follows them. A docblock above all code speaks for the whole file. */
function docblocksOf(
  { comments = [], imports }: Module,
  program: readonly Expression[],
  text: string,
): { docblocks: Map<number, string>; header: string } {
  const docblocks = new Map<number, string>();
  let header = '';
  const firstCode = Math.min(imports[0]?.start ?? Infinity, program[0]?.start ?? Infinity);
  const gap = /(?:[\s;]|\/\/.*|\/\*[^]*?\*\/|(?:await|void) )*/y;
  for (const { start, end } of text.includes('@group') ? comments : []) {
    const comment = text.slice(start, end);
    if (!comment.includes('@group')) continue;
    gap.lastIndex = end;
    gap.test(text);
    docblocks.set(gap.lastIndex, `${docblocks.get(gap.lastIndex) ?? ''}\n${comment}`);
    if (comment.startsWith('/*') && end <= firstCode) header += `${comment}\n`;
  }
  return { docblocks, header };
}

/** Any `catch` takes a failed check. */
function voidIfSwallowed(expression: Expression): void {
  const block = expression.kind === 'group' ? expression.items[swallowedBlock(expression, /^/)] : undefined;
  if (block?.kind === 'group') block.role = 'unheeded';
}

export function readTests(module: Module, source: SourceFile, markers: readonly string[] | undefined): TestUnit {
  const body = programOf(module);
  const walk = catchWalker(source.text, voidIfSwallowed);
  if (walk) rewriteAll(body, walk);
  const scope = openScope(undefined, body);
  for (const { from, name, local } of module.imports)
    if (local) scope.variables.set(local, { scope, imported: { from, name } });

  const unit = { ...emptyUnit(), program: body };
  const recogniser = new RunnerRecogniser(markers);
  collectDeclarations(source, { body, scope, ...docblocksOf(module, body, source.text) }, recogniser, unit);
  collectExports(module, scope, recogniser, unit);
  return unit;
}
