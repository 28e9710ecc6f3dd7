import { type Expression, group } from '../../model/syntax.ts';
import { childOfType, childrenOfType, type TreeNode } from './tree.ts';

/** Lowers a `try` statement. Its block is unheeded if an empty `catch` whose head matches would take a failed check. */
export function lowerTry(text: string, node: TreeNode, takesFailures: RegExp, items: Expression[]): Expression {
  const swallows = childrenOfType(node, 'catch_clause').some((clause) => {
    const block = childOfType(clause, 'block');
    return block?.children.length === 0 && takesFailures.test(text.slice(clause.start, block.start));
  });
  const [tried, ...rest] = items;
  return group('other', node, swallows && tried?.kind === 'group' ? [{ ...tried, role: 'unheeded' }, ...rest] : items);
}
