/** Where the values that a check on a mock expects come from. */
import { chainOf, childrenOf } from '../syntax/expression.ts';
import { lookUp } from '../syntax/scope.ts';
import type { Given } from './given.ts';
import type { Matcher } from './matcher.ts';
import { throughHelpers, type Value } from './probe.ts';

export interface OriginContext {
  given: () => Given;
  match: Matcher;
}

/** Objects of the request at hand, which code passes along as they are. */
const AMBIENT = /^(?:undefined|null|default|this|None|Empty|CancellationToken|_?ct)$/;
const DEEPEST = 6;

/** `chosen` is a value and `key` a field's name that the test did not put in; `own` is one that it did. */
export type Origin = 'chosen' | 'key' | 'predicate' | 'own' | 'any';

/** Where each part of an expected value comes from. */
export function originsOf(written: Value, context: OriginContext, depth = 0): [Origin, string][] {
  const value = throughHelpers(written);
  const { expression, scope } = value;
  const inside = (parts = childrenOf(expression), site = value): [Origin, string][] =>
    depth > DEEPEST ? [] : parts.flatMap((part) => originsOf({ ...site, expression: part }, context, depth + 1));
  if (expression.kind === 'lambda') return [['predicate', '']];
  if (expression.kind === 'property' && !context.given().hasName(expression.name)) {
    const inner = inside();
    return inner.some(([origin]) => origin === 'chosen') ? inner : [['key', `\`${expression.name}\``], ...inner];
  }
  if (expression.kind === 'literal') {
    if (expression.text === 'null' || expression.text === '') return [];
    return [
      [
        context.given().hasText(expression.text) ? 'own' : 'chosen',
        expression.isString ? `"${expression.text}"` : expression.text,
      ],
    ];
  }
  if (expression.kind !== 'name' && expression.kind !== 'member' && expression.kind !== 'call') return inside();

  const { links, head } = chainOf(expression);
  const root = links[0]?.name ?? '';
  const last = links.at(-1)?.name ?? '';
  const variable = lookUp(scope, root);
  const args = links.flatMap(({ call }) => call?.args ?? []);
  if (context.match({ links }).isWildcard) return [['any', '']];
  if (head) return inside([head, ...args]);
  if (AMBIENT.test(root) || AMBIENT.test(last) || last === 'class') return [];
  // `Mock.Object` is spelled like a constant.
  const isConstant = /^\p{Lu}/u.test(root) && !variable?.value && last !== 'Object' && links.every(({ call }) => !call);
  if (isConstant) return [[context.given().hasName(last) ? 'own' : 'chosen', last]];
  // A matcher or a constructor only wraps its arguments.
  if (!variable?.value && !variable?.type && args.length > 0) return inside(args);
  if (variable?.value && !context.given().hasName(root))
    return inside([variable.value], { ...value, scope: variable.scope });
  return [['own', '']];
}
