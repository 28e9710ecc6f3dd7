/** Kotest's styles of declaring tests, which Spek's and Minutest's are among. */
import type { Title } from '../../../model/facts.ts';
import { namedIn } from '../../../syntax/builders.ts';
import { type Call, chainOf, childrenOf, type Expression, type Lambda } from '../../../syntax/expression.ts';
import { truthOf } from '../../../syntax/flow.ts';
import { lookUp, type Scope } from '../../../syntax/scope.ts';
import { tableIn } from '../../../syntax/tables.ts';
import { type SpecCall, titleOf } from '../../shared/tests/spec-tree.ts';

const TEST = /^([xf])?(?:test|it|should|then|scenario|expect)$/i;
const SUITE = /^([xf])?(?:context|derivedContext|describe|given|when|and|feature|group)$/i;
const TABLE = /^with(?:Data|Tests|Its|Shoulds|Thens|Scenarios|Expects|Contexts|Describes|Givens|Whens|Ands|Features)$/;
const HOOK = /^(?:before|after)(?:Test|Each|EachTest|Any|Container|Spec|Group|Invocation)?$/;
const CHECKS = /\b(?:should|assert|verify|coVerify|expect)/;

const isText = (expression: Expression | undefined): boolean =>
  expression?.kind === 'literal'
    ? expression.isString
    : expression?.kind === 'group' &&
      (expression.role === 'text' || (expression.operator === '+' && expression.items.some(isText)));

const lambdaOf = (expression: Expression | undefined): Lambda | undefined =>
  expression?.kind === 'lambda' ? expression : undefined;

interface Written {
  kind: 'suite' | 'test';
  title: Expression;
  body: Lambda | undefined;
  settings?: Expression[];
  isOff?: boolean;
}

function writtenAsCall(call: Call): Written | undefined {
  const body = lambdaOf(call.args.at(-1));
  const isConfigured = call.callee.kind === 'member' && call.callee.name === 'config';
  const head = call.callee.kind === 'member' && isConfigured ? call.callee.object : call.callee;
  const settings = isConfigured ? call.args : [];
  if (!body) return undefined;
  if (isText(head)) return { kind: 'test', title: head, body, settings };
  if (head.kind === 'member' && /^(?:should|xshould|[wW]hen)$/.test(head.name) && isText(head.object))
    return { kind: 'suite', title: head.object, body, isOff: head.name.startsWith('x') };

  const named = isConfigured ? head : call;
  if (named.kind !== 'call' || named.callee.kind !== 'name') return undefined;
  const [title] = named.args;
  const asTest = TEST.exec(named.callee.name);
  const asSuite = SUITE.exec(named.callee.name);
  const word = asTest ?? asSuite;
  if (!word || !title || title.kind === 'lambda') return undefined;
  const value = title.kind === 'property' ? title.value : title;
  return { kind: asTest ? 'test' : 'suite', title: value, body, settings, isOff: word[1] === 'x' };
}

function writtenAsOperation({ items, ...operation }: Expression & { kind: 'group' }): Written | undefined {
  const last = items.at(-1);
  const titled = (more: Expression[]): Expression => ({
    ...operation,
    operator: '+',
    end: (more.at(-1) ?? items.at(-2) ?? operation).end,
    items: [...items.slice(0, -1), ...more],
  });
  const [first] = items;
  if (!first || !(isText(first) || isText(chainOf(first).head))) return undefined;
  // `"a" - { }`, `"a".config(…) - { }`, and `"a " + "b" { }`, where the block binds to the last piece.
  if (last?.kind === 'lambda') {
    const { head, links } = chainOf(first);
    const settings = links.at(-1)?.call?.args;
    return { kind: 'suite', title: items.length > 2 ? titled([]) : (head ?? first), body: last, settings };
  }
  const inner = last?.kind === 'call' && operation.operator === '+' ? writtenAsCall(last) : undefined;
  return inner && { ...inner, title: titled([inner.title]) };
}

/** The tags in `setOf(Slow, NamedTag("security"))`. */
export function tagsIn(expression: Expression, scope: Scope, depth = 0): string[] {
  if (expression.kind === 'literal') return [expression.text];
  if (expression.kind === 'call') return expression.args.flatMap((argument) => tagsIn(argument, scope, depth));
  if (expression.kind !== 'name' && expression.kind !== 'member')
    return childrenOf(expression).flatMap((child) => tagsIn(child, scope, depth));
  const value = depth < 3 ? lookUp(scope, expression.name)?.value : undefined;
  return value ? tagsIn(value, scope, depth + 1) : [expression.name];
}

export function kotestReader(text: string): (expression: Expression, scope: Scope) => SpecCall | undefined {
  const holdsChecks = (body: Lambda | undefined): boolean => !!body && CHECKS.test(text.slice(body.start, body.end));

  return (expression, scope) => {
    if (expression.kind === 'call' && expression.callee.kind === 'name') {
      const { name } = expression.callee;
      const body = lambdaOf(expression.args.at(-1));
      if (body && HOOK.test(name)) return { kind: 'hook', body };
      if (body && TABLE.test(name)) {
        const title: Title = { text: name, pieces: ['', ''] };
        const inputs = expression.args.slice(0, -1);
        const rows = inputs.length === 1 ? tableIn(inputs[0], scope, text)?.rows : inputs;
        // Runners name a row by its value, so its results may not be told from another test's.
        return {
          kind: 'suite',
          title,
          body,
          inputs,
          table: rows && { rows, cases: 0 },
          tags: [],
          hasTable: true,
          mayBeTest: true,
        };
      }
    }
    const written =
      expression.kind === 'call'
        ? writtenAsCall(expression)
        : expression.kind === 'group' && expression.operator
          ? writtenAsOperation(expression)
          : undefined;
    if (!written) return undefined;
    const { kind, body, settings = [], isOff } = written;
    const title = titleOf(written.title, scope, text);
    const tags = namedIn(settings, /^tags$/);
    const isSkipped =
      isOff === true ||
      (title.pieces?.[0] ?? title.text).startsWith('!') ||
      truthOf(namedIn(settings, /^enabled$/)) === false;
    return {
      kind,
      title,
      body,
      mayBeTest: holdsChecks(body),
      tags: tags ? tagsIn(tags, scope) : [],
      skip: isSkipped ? 'skipped' : undefined,
    };
  };
}
