import { conditional, type Expression, handling, operation } from '../../syntax/expression.ts';
import { truthOf } from '../../syntax/flow.ts';
import type { TreeNode } from './tree.ts';

/** Operators are unnamed nodes, so they are read from the text between the operands. */
const operatorIn = (text: string, start: number, end: number): string =>
  text.slice(start, end).replace(/\/\/.*|\/\*[^]*?\*\/|\s/g, '');

export function lowerUnary(text: string, node: TreeNode, items: Expression[]): Expression {
  return operation(node, operatorIn(text, node.start, node.children[0]?.start ?? node.start), items);
}

/** The tree has all the operands of an expression in one list. This nests them again by the operators that bind least. */
export function lowerBinary(text: string, node: TreeNode, lower: (node: TreeNode) => Expression): Expression {
  const operands = node.children.map((child, at) => ({
    before: operatorIn(text, node.children[at - 1]?.end ?? child.start, child.start),
    value: lower(child),
    child,
  }));
  const nest = (part: typeof operands): Expression => {
    const [first, ...rest] = part;
    if (first && rest.length === 0) return first.value;
    const span = { start: first?.child.start ?? node.start, end: part.at(-1)?.child.end ?? node.end };
    const weakest = ['||', '&&', '==', '!='].find((operator) => rest.some(({ before }) => before === operator));
    if (!weakest)
      return operation(
        span,
        rest[0]?.before,
        part.map(({ value }) => value),
      );
    const starts = part.flatMap(({ before }, at) => (at === 0 || before === weakest ? at : []));
    return operation(
      span,
      weakest,
      starts.map((start, at) => nest(part.slice(start, starts[at + 1]))),
    );
  };
  return nest(operands);
}

/** A loop whose condition can never hold is a branch that is not taken. */
export function lowerLoop(node: TreeNode, items: Expression[]): Expression {
  const [test, body] = items;
  const loop = { ...operation(node, undefined, items), isIrregular: true as const };
  return test && body && truthOf(test) === false ? conditional(node, [test, body]) : loop;
}

/** The parts of a `try` statement, with each clause that catches marked as such. */
export function lowerTry(text: string, node: TreeNode, lower: (node: TreeNode) => Expression[]): Expression[] {
  return node.children.flatMap((child) =>
    /^(?:catch_clause|catch_block|except_clause)$/.test(child.type)
      ? lower(child).map((clause) => handling(clause, text.slice(child.start, child.children.at(-1)?.start)))
      : lower(child),
  );
}
