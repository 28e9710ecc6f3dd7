/** Functions that declare a test for their caller, such as `slow(title, body)`. */
import type { Forwarding, TitleTemplate } from '../../../model/facts.ts';
import { type Call, chainOf, childrenOf, type Expression, type Lambda } from '../../../syntax/expression.ts';
import { openScope, type Scope } from '../../../syntax/scope.ts';
import { collectionOf } from '../../../syntax/tables.ts';
import { GivenValues } from './given.ts';
import { failureExpectedBy, type Runner } from './runner.ts';
import { withPlaceholders } from './titles.ts';

interface Passage {
  runner: Runner;
  forwarding: Forwarding;
}

interface Around {
  scope: Scope;
  suites: TitleTemplate[];
  /** The title of one of those suites comes from the caller. */
  isTitled?: boolean;
  repeats?: true;
}

const isSkip = ({ runner }: Passage): boolean => runner.modifiers.includes('skip');

const holdsAssertion = (expression: Expression): boolean =>
  (expression.kind === 'call' && /^(?:expect|assert)$/.test(chainOf(expression).links[0]?.name ?? '')) ||
  childrenOf(expression).some(holdsAssertion);

/**
 * The one runner that a function gives a title and a body of its caller's. A function that writes the
 * body itself, or declares several tests, is a shared suite, whose own declarations are the rows.
 */
export function forwardingOf(
  lambda: Lambda,
  outer: Scope,
  resolve: (callee: Expression, scope: Scope) => Runner | undefined,
  scenarios?: Expression,
): Passage | undefined {
  if (lambda.parameters.length === 0 && !scenarios) return undefined;
  const given = new GivenValues(lambda, outer, scenarios);
  const found: (Passage & { passes: boolean })[] = [];

  const templateOf = (argument: Expression, { tables }: Runner, scope: Scope): TitleTemplate => {
    const template = given.templateOf(argument, scope);
    return tables ? withPlaceholders(template, tables[0] && given.originOf(tables[0], scope)) : template;
  };

  /** False for what may still hold a declaration. */
  const declares = (call: Call, runner: Runner, { scope, suites, isTitled, repeats }: Around): boolean => {
    const [title, ...rest] = call.args;
    if (!title) return false;
    const [table] = runner.tables ?? [];
    // A function further on may take both in one object.
    const takesOne = (title.kind === 'group' && title.role === 'list') || (!!runner.forwarding && rest.length === 0);
    const hasTitle = isTitled === true || given.mentions(title, scope) || (!!table && given.mentions(table, scope));
    // A loop whose test has checks of its own has rows, and their functions are only input.
    const hasOwnBody = !!scenarios && rest.some(holdsAssertion);
    const passes =
      hasTitle && !hasOwnBody && (takesOne ? call.args : rest).some((each) => given.isBody(each, scope, table));
    if (!passes && runner.wrapper) return false;
    const args = call.args.map((argument) => templateOf(argument, runner, scope));
    if (rest.length > 0 || passes)
      found.push({ runner, passes, forwarding: { suites, args, repeats: table ? true : repeats } });
    return true;
  };

  const visit = (expression: Expression, around: Around, items?: Expression): void => {
    const { scope } = around;
    const runner =
      expression.kind === 'call' && expression.args.length > 0 ? resolve(expression.callee, scope) : undefined;
    if (expression.kind === 'call' && runner?.declares === 'test' && declares(expression, runner, around)) return;
    const collection = collectionOf(expression) ?? runner?.tables?.[0];
    const inner = { ...around, repeats: collection ? (true as const) : around.repeats };
    const title = expression.kind === 'call' && runner?.declares === 'suite' ? expression.args[0] : undefined;
    if (runner && title) {
      inner.suites = [...around.suites, templateOf(title, runner, scope)];
      inner.isTitled = around.isTitled === true || given.mentions(title, scope);
    }
    if (expression.kind === 'lambda') inner.scope = given.enter(expression, scope, items);
    else if (expression.kind === 'group' && expression.role === 'block')
      inner.scope = openScope(scope, expression.items);
    for (const child of childrenOf(expression)) visit(child, inner, collection);
  };
  for (const statement of lambda.body) visit(statement, { scope: given.scope, suites: [] });

  const chosen =
    found.find((each) => !isSkip(each) && !each.runner.wrapper) ?? found.find((each) => !isSkip(each)) ?? found[0];
  if (!chosen?.passes || found.some((each) => !each.passes && !isSkip(each))) return undefined;
  const own = found.filter(({ runner }) => !runner.wrapper);
  const paths = new Set(own.map(({ forwarding }) => JSON.stringify([forwarding.suites, forwarding.args[0]])));
  if (paths.size > 1) return undefined;
  const expectations = new Set(found.filter((each) => !isSkip(each)).map(({ runner }) => failureExpectedBy(runner)));
  const expectsFailure = expectations.size > 1 ? 'maybe' : [...expectations][0];
  return { runner: chosen.runner, forwarding: { ...chosen.forwarding, expectsFailure } };
}
