/** Tests that calls declare inside suites, as in Kotest and Ginkgo. */
import type { CallFacts, Title } from '../../../model/facts.ts';
import type { Candidate, TestUnit } from '../../../model/test-unit.ts';
import { unique } from '../../../support/collections.ts';
import { childrenOf, type Expression, type Lambda } from '../../../syntax/expression.ts';
import { enterLambda, lookUp, openScope, type Scope } from '../../../syntax/scope.ts';
import { crossed, type Table } from '../../../syntax/tables.ts';

/** What a framework makes of one expression. A suite that `mayBeTest` is one if it declares none. */
export type SpecCall =
  | { kind: 'hook'; body: Lambda }
  | ({
      kind: 'suite' | 'test';
      title: Title;
      body?: Lambda;
      inputs?: Expression[];
      table?: Table;
      mayBeTest?: boolean;
    } & Pick<CallFacts, 'tags' | 'skip' | 'hasTable'>);

/** What a test takes from the code around it. */
export type SpecHome = Pick<Candidate, 'fqcn' | 'container'> & Omit<CallFacts, 'kind'> & { table?: Table };

/** Adds the tests and hooks that `code` declares to the unit. */
export function addSpecs(
  unit: TestUnit,
  read: (expression: Expression, scope: Scope) => SpecCall | undefined,
  code: readonly Expression[],
  outer: Scope,
  around: SpecHome,
): void {
  const visit = (expression: Expression, scope: Scope, home: SpecHome): void => {
    const call = read(expression, scope);
    if (!call) {
      const isBlock = expression.kind === 'group' && expression.role === 'block';
      const isPlain = expression.kind === 'group' && !expression.isIrregular;
      // Whoever calls a function decides which suites stand around its tests.
      const detached = expression.kind === 'binding' ? true : home.detached;
      const inner = expression.kind === 'lambda' ? enterLambda(scope, expression) : scope;
      for (const child of childrenOf(expression))
        visit(
          child,
          isBlock ? openScope(scope, expression.items) : inner,
          isPlain ? home : { ...home, detached, isIrregular: true },
        );
      return;
    }
    if (call.kind === 'hook') {
      unit.setUp.push({ body: call.body, scope });
      return;
    }

    const { body, inputs = [] } = call;
    const inside: SpecHome = {
      ...home,
      titles: [...home.titles, call.title],
      tags: unique([...home.tags, ...call.tags]),
      skip: home.skip ?? call.skip,
      hasTable: home.hasTable ?? call.hasTable,
      table: crossed([home.table, call.table]),
    };
    if (call.kind === 'suite') {
      const before = unit.candidates.length;
      const inner = body ? enterLambda(scope, body) : scope;
      for (const statement of body?.body ?? []) {
        const known = unit.candidates.length + unit.setUp.length;
        visit(statement, inner, inside);
        if (known === unit.candidates.length + unit.setUp.length) unit.setUp.push({ body: statement, scope: inner });
      }
      if (unit.candidates.length > before || !call.mayBeTest) return;
    }
    const { start, end } = expression;
    const { fqcn, container, table, ...declared } = inside;
    unit.candidates.push({
      start,
      end,
      nameStart: start,
      fqcn,
      container,
      scope,
      inputs,
      table,
      expected: [],
      call: expression,
      method: inside.titles.map(({ text }) => text).join(' > '),
      declaration: { kind: 'call', ...declared },
      body: body ?? { kind: 'lambda', start: end, end, parameters: [], body: [] },
    });
  };
  for (const expression of code) visit(expression, outer, around);
}

/** A title that is not constant is known by its source and by its fixed pieces. */
export function titleOf(expression: Expression, scope: Scope, text: string): Title {
  const pieces = [''];
  const add = (part: Expression): void => {
    const value = part.kind === 'name' ? lookUp(scope, part.name)?.value : part;
    if (value?.kind === 'literal' && value.isString) pieces.push((pieces.pop() ?? '') + value.text);
    else if (part.kind === 'group' && (part.role === 'text' || part.operator === '+')) part.items.forEach(add);
    else pieces.push('');
  };
  add(expression);
  const [whole = ''] = pieces;
  if (pieces.length === 1) return { text: whole };
  return { text: text.slice(expression.start, expression.end).replace(/\s*\n\s*/g, ' '), pieces };
}
