/** Ginkgo's containers, specs and tables. */
import { chainOf, type Expression, group } from '../../../syntax/expression.ts';
import { lookUp, type Scope } from '../../../syntax/scope.ts';
import { certainRows, type Table } from '../../../syntax/tables.ts';
import { type SpecCall, titleOf } from '../../shared/tests/spec-tree.ts';

const NODE = /^([FPX])?(?:(It|Specify|DescribeTable)|Describe|Context|When|DescribeTableSubtree)$/;
const HOOK = /^(?:Just)?(?:Before|After)(?:Each|All|Suite)$/;

const nameOf = (expression: Expression): string => chainOf(expression).links.at(-1)?.name ?? '';

export function ginkgoReader(text: string): (expression: Expression, scope: Scope) => SpecCall | undefined {
  return (expression, scope) => {
    if (expression.kind !== 'call') return undefined;
    const name = nameOf(expression);
    const [first, ...rest] = expression.args;
    if (HOOK.test(name) && first?.kind === 'lambda') return { kind: 'hook', body: first };
    const [, prefix, test] = NODE.exec(name) ?? [];
    if (!NODE.test(name) || !first || (expression.callee.kind === 'member' && rest.length === 0)) return undefined;

    // The body may be a function that is only named, or one that a call makes.
    const inputs = rest.filter((each) => each.kind === 'call' && /^[FPX]?Entry/.test(nameOf(each)));
    const written = rest.find(({ kind }) => kind === 'lambda');
    const other = rest.find((each) => !inputs.includes(each) && !/^\p{Lu}/u.test(nameOf(each)));
    const named = other?.kind === 'name' ? lookUp(scope, other.name)?.value : undefined;
    const called: Expression[] = other ? [{ ...other, kind: 'call', callee: other, args: [] }] : [];
    const body =
      written?.kind === 'lambda'
        ? written
        : named?.kind === 'lambda' && !test
          ? named
          : other && { ...other, kind: 'lambda' as const, parameters: [], body: called };
    const labels = rest.flatMap((each) => (each.kind === 'call' && nameOf(each) === 'Label' ? each.args : []));
    const isPending =
      prefix === 'P' || prefix === 'X' || rest.some((each) => each.kind !== 'call' && nameOf(each) === 'Pending');
    return {
      kind: test ? 'test' : 'suite',
      title: titleOf(first, scope, text),
      body,
      inputs,
      tags: labels.map((label) => titleOf(label, scope, text).text),
      skip: isPending ? 'skipped' : undefined,
      hasTable: name.includes('Table') || undefined,
      table: inputs.length > 0 ? entriesOf(inputs, text) : undefined,
    };
  };
}

/** An entry's first argument only describes it. */
function entriesOf(entries: readonly Expression[], text: string): Table {
  const rows = entries.flatMap((entry) =>
    entry.kind === 'call' && /^F?Entry$/.test(nameOf(entry)) ? group('list', entry, entry.args.slice(1)) : [],
  );
  return { rows, cases: certainRows(rows, text) };
}
