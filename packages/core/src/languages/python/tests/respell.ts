/** Python's ways to write a check, or to lose one, respelled so that the common analysis reads them. */
import { literalAt } from '../../../syntax/builders.ts';
import { chainOf, childrenOf, type Expression, type Group, group } from '../../../syntax/expression.ts';
import type { Module } from '../../../syntax/module.ts';
import { type Rewrite, rewriteAll, rewriteChildren, rewriteMembers } from '../../../syntax/rewrite.ts';
import { voidSwallowed } from '../../shared/tests/swallowing.ts';
import { textOf } from '../../shared/tree.ts';

const TAKES_FAILURES = /^except\s*:|\b(?:AssertionError|(?:Base)?Exception)\b/;

const EXPECTS_ANYTHING = /(?:\braises|assertRaises)\(\s*(?:AssertionError|(?:Base)?Exception)\s*\)/;

const CHECK = /^(?:assert\b|self\.(?:assert[A-Z]|fail\()|pytest\.fail\()/;

const MOCK = /^(?:\w*Mock|create_autospec)$/;

/** `assert (x, "message")` asks only whether the pair is empty, and a generator is never run. */
function isAlwaysTruthy(value: Expression, text: string): boolean {
  if (value.kind !== 'group') return value.kind === 'lambda';
  return value.isGenerator ?? (value.role === 'list' && value.items.length > 0 && text[value.start] === '(');
}

export function respell(module: Module, text: string): void {
  /** Its statements take its place, as its names outlive it. */
  const within = (statement: Group, count: number): Expression[] => {
    const resources = statement.items.slice(0, count);
    const written = statement.items.slice(count).map((each) => textOf(text, each));
    const suppresses = resources.some(
      (item) =>
        item.kind === 'call' &&
        chainOf(item).links.at(-1)?.name === 'suppress' &&
        TAKES_FAILURES.test(textOf(text, item)),
    );
    const heads = rewriteAll(resources, walk).map((item) =>
      item.kind === 'binding' ? item : group('other', item, [item]),
    );
    const body = rewriteAll(statement.items.slice(count), walk);
    if (suppresses) return [group('unheeded', statement, body)];
    if (
      !resources.some((item) => EXPECTS_ANYTHING.test(textOf(text, item))) ||
      !written.some((each) => CHECK.test(each))
    )
      return [...heads, ...body];
    // A failed check is what such a block is content with. If it ends in one, it is meant to raise nothing else.
    return CHECK.test(written.at(-1) ?? '')
      ? [group('unheeded', statement, [...heads, ...body])]
      : [...heads, group('unheeded', statement, body)];
  };
  const walk: Rewrite = (expression) => {
    if (expression.kind === 'group' && expression.resources !== undefined)
      return within(expression, expression.resources);
    const [condition] = expression.kind === 'group' && expression.role === 'assert' ? expression.items : [];
    if (condition && isAlwaysTruthy(condition, text))
      return group('assert', expression, [literalAt(condition, 'true')]);
    rewriteChildren(expression, walk);
    // A mock is never None, as no instance of a class is.
    if (expression.kind === 'call' && 'name' in expression.callee && MOCK.test(expression.callee.name))
      expression.form ??= 'new';
    voidSwallowed(expression, TAKES_FAILURES);
    return expression;
  };
  rewriteMembers(module, walk);
  module.statements = module.statements.flatMap((statement) => rewriteAll(simpleStatementsOf(statement), walk));
}

/** The assignments and calls of a statement, also those under its `if`, `try` or `with`. Each of those stays in a block. */
function simpleStatementsOf(statement: Expression): Expression[] {
  if (statement.kind === 'binding' || (statement.kind === 'group' && /^(?:statement|throw)$/.test(statement.role)))
    return [statement];
  const inner =
    statement.kind === 'conditional'
      ? childrenOf(statement).slice(1)
      : statement.kind !== 'group' || statement.isLoop
        ? []
        : statement.role === 'block' || statement.isHandler || statement.resources !== undefined
          ? statement.items.slice(statement.resources)
          : [];
  return inner
    .flatMap(simpleStatementsOf)
    .map((each) => (each.kind === 'group' && each.role === 'block' ? each : group('block', each, [each])));
}
