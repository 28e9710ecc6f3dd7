import { onlyLogs } from '../../model/flow.ts';
import { type Expression, group, handling } from '../../model/syntax.ts';
import type { TreeNode } from './tree.ts';

/**
 * Lowers a `try` statement from its lowered parts. Its block is unheeded if the first `catch` whose
 * head takes a failed check only logs it.
 */
export function lowerTry(
  text: string,
  node: TreeNode,
  takesFailures: RegExp,
  lower: (node: TreeNode) => Expression[],
): Expression[] {
  const parts = node.children.map((child) => ({ child, items: lower(child) }));
  const taker = parts.find(
    ({ child }) =>
      child.type === 'catch_clause' && takesFailures.test(text.slice(child.start, child.children.at(-1)?.start)),
  );
  const [clause] = taker?.items ?? [];
  const handler = clause?.kind === 'group' ? clause.items.at(-1) : undefined;
  const swallows = handler !== undefined && onlyLogs(handler);
  return parts.flatMap(({ child, items }) =>
    swallows && child.type === 'block'
      ? group('unheeded', child, items)
      : child.type === 'catch_clause'
        ? items.map(handling)
        : items,
  );
}
