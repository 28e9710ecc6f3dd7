/** A `try` whose `catch` makes a failed check harmless. */
import { childrenOf, type Expression, type Group, group } from '../../../syntax/expression.ts';
import { onlyLogs } from '../../../syntax/flow.ts';
import type { Module } from '../../../syntax/module.ts';
import { holdsMatch, type Rewrite, rewriteChildren, rewriteMembers } from '../../../syntax/rewrite.ts';

/** The position of its block, if the first clause that takes a failed check only logs it. Else -1. */
export function swallowedBlock({ items }: Group, takesFailures: RegExp): number {
  const taker = items.find(
    (item) => item.kind === 'group' && item.catches !== undefined && takesFailures.test(item.catches),
  );
  const [clause] = taker ? childrenOf(taker) : [];
  const handler = clause && childrenOf(clause).at(-1);
  return handler && onlyLogs(handler) ? items.findIndex((item) => item.kind === 'group' && item.role === 'block') : -1;
}

export function voidSwallowed(expression: Expression, takesFailures: RegExp): void {
  if (expression.kind !== 'group') return;
  const at = swallowedBlock(expression, takesFailures);
  const block = expression.items[at];
  if (block) expression.items[at] = group('unheeded', block, [block]);
}

/** Calls `visit` for each expression that holds a `catch`, innermost first. Undefined if the text has none. */
export function catchWalker(text: string, visit: (expression: Expression) => void): Rewrite | undefined {
  const holdsCatch = holdsMatch(text, /\bcatch\b/g);
  if (!holdsCatch) return undefined;
  const walk: Rewrite = (expression) => {
    if (!holdsCatch(expression)) return expression;
    rewriteChildren(expression, walk);
    visit(expression);
    return expression;
  };
  return walk;
}

export function voidAllSwallowed(module: Module, text: string, takesFailures: RegExp): void {
  const walk = catchWalker(text, (expression) => {
    voidSwallowed(expression, takesFailures);
  });
  if (walk) rewriteMembers(module, walk);
}
