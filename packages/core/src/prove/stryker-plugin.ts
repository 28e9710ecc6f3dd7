/** Runs inside Stryker. It makes only the mutants that disable a guard, and reports each result at once. */
import { appendFileSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Node } from '@babel/types';

/** A condition's value, or the removal of a statement. */
export type Change = boolean | 'removed';

interface NodePath {
  node: Node;
  hub: { file: { opts: { filename: string } } };
  isExpression(): boolean;
  isStatement(): boolean;
}

const folder = process.env.METHODATLAS_PROVE ?? '';

const tell = (event: object): void => {
  appendFileSync(`${folder}/events.jsonl`, `${JSON.stringify(event)}\n`);
};

function reporter(): object {
  // The input closes when MethodAtlas ends, however it does.
  process.stdin
    .on('end', () => process.kill(-process.pid, 'SIGKILL'))
    .resume()
    .unref();
  return {
    onDryRunCompleted({ result }: { result: { tests: unknown[] } }): void {
      tell({ tests: result.tests });
    },
    onMutantTested(mutant: object): void {
      tell({ mutant });
      console.log('methodatlas: tried');
    },
  };
}

/**
 * Stryker's own mutators put a constant in a condition's place, so a test fails if it merely expects a call in that
 * condition. This one evaluates the condition and then overrules it. Mutators are no plugins, so the list is replaced.
 */
export async function replaceMutators(instrumenter: string, wanted: Partial<Record<string, Change>>): Promise<void> {
  const load = async <T>(path: string): Promise<T> =>
    (await import(pathToFileURL(join(instrumenter, 'dist/src', path, 'index.js')).href)) as T;
  const { allMutators } = await load<{ allMutators: object[] }>('mutators');
  const { deepCloneNode } = await load<{ deepCloneNode: (node: Node) => Node }>('util');
  const mutate = (path: NodePath): object[] => {
    const { start, end } = path.node.loc ?? {};
    if (!start || !end) return [];
    const file = relative(process.cwd(), path.hub.file.opts.filename).replaceAll(sep, '/');
    const change = wanted[`${file}:${start.line}:${start.column}-${end.line}:${end.column}`];
    if (change === 'removed') return path.isStatement() ? [{ type: 'BlockStatement', body: [], directives: [] }] : [];
    if (change === undefined || !path.isExpression()) return [];
    const value = { type: 'BooleanLiteral', value: change };
    return [{ type: 'SequenceExpression', expressions: [deepCloneNode(path.node), value] }];
  };
  allMutators.splice(0, Infinity, { name: 'ConditionalExpression', mutate });
}

export const strykerPlugins = [{ kind: 'Reporter', name: 'methodatlas', factory: reporter }];
