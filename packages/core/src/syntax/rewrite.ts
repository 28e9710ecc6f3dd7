/** Changing a tree in place, for a pass that reads some code as if it were other code. */
import { countBelow } from '../support/collections.ts';
import { type Expression, group, type Span } from './expression.ts';
import { type Members, membersOf } from './module.ts';

/** Several expressions take the place of one only in a list of statements. */
export type Rewrite = (expression: Expression) => Expression | Expression[];

function rewriteOne(expression: Expression, rewrite: Rewrite): Expression {
  const result = rewrite(expression);
  return Array.isArray(result) ? group('block', expression, result) : result;
}

export function rewriteAll(items: Expression[], rewrite: Rewrite): Expression[] {
  for (let at = 0; at < items.length; at++) {
    const item = items[at];
    const result = item && rewrite(item);
    if (Array.isArray(result)) {
      items.splice(at, 1, ...result);
      at += result.length - 1;
    } else if (result) items[at] = result;
  }
  return items;
}

export function rewriteChildren(expression: Expression, rewrite: Rewrite): void {
  switch (expression.kind) {
    case 'member':
      expression.object = rewriteOne(expression.object, rewrite);
      break;
    case 'call':
      expression.callee = rewriteOne(expression.callee, rewrite);
      rewriteAll(expression.args, rewrite);
      break;
    case 'lambda':
      rewriteAll(expression.body, rewrite);
      break;
    case 'binding':
    case 'property':
      if (expression.value) expression.value = rewriteOne(expression.value, rewrite);
      break;
    case 'group':
      rewriteAll(expression.items, rewrite);
      break;
    case 'conditional':
      expression.test = rewriteOne(expression.test, rewrite);
      expression.then = rewriteOne(expression.then, rewrite);
      if (expression.otherwise) expression.otherwise = rewriteOne(expression.otherwise, rewrite);
  }
}

/** All the code of some members. `rewrite` gets each function and field whole, and must change it in place. */
export function rewriteMembers(members: Members, rewrite: Rewrite): void {
  for (const member of membersOf(members)) {
    for (const decorator of member.decorators) {
      if (decorator.value) decorator.value = rewriteOne(decorator.value, rewrite);
      else rewriteAll(decorator.args, rewrite);
    }
    if (member.kind === 'type') {
      for (const { args } of member.bases) rewriteAll(args, rewrite);
      rewriteMembers(member, rewrite);
    } else rewrite(member.kind === 'field' ? member.binding : member.lambda);
  }
}

/** Tells whether a span holds a match, so that a pass for something rare need not walk the rest. */
export function holdsMatch(text: string, pattern: RegExp): ((span: Span) => boolean) | undefined {
  const offsets = Array.from(text.matchAll(pattern), ({ index }) => index);
  if (offsets.length === 0) return undefined;
  return ({ start, end }) => (offsets[countBelow(offsets, start)] ?? end) < end;
}
