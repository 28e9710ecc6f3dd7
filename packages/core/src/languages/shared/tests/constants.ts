import type { Constant } from '../../../model/facts.ts';
import { chainOf, type Expression } from '../../../syntax/expression.ts';

/** An annotation argument's values: one for each element if it is an array. */
export function constantsOf(expression: Expression): Constant[] {
  return expression.kind === 'group' && expression.role === 'list'
    ? expression.items.map(constantOf)
    : [constantOf(expression)];
}

export function constantOf(expression: Expression): Constant {
  if (expression.kind === 'literal') return [expression.text];
  if (expression.kind === 'group') return expression.items.flatMap(constantOf);
  const names = chainOf(expression).links.map((link) => link.name);
  const [argument] = expression.kind === 'call' ? expression.args : [];
  // `nameof(X)` and `X.class` stand for the simple name.
  if (argument && names[0] === 'nameof') return [chainOf(argument).links.at(-1)?.name ?? ''];
  return names.at(-1) === 'class' ? [names.at(-2) ?? ''] : [{ reference: names.join('.') }];
}
