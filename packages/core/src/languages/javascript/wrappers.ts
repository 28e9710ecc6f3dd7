/** Functions that declare a test for their caller, such as `slow(title, body)`. */
import type { TitleTemplate } from '../../model/facts.ts';
import { enterLambda, lookUp, type Scope } from '../../model/scope.ts';
import { type Call, chainOf, childrenOf, type Expression, type Lambda } from '../../model/syntax.ts';

interface Declaring {
  declares: string;
  modifiers: string[];
  wrapper?: object;
}

/**
 * The one runner that a function gives a title and a body of its caller's. A function that writes the
 * body itself, or declares several tests, is a shared suite, whose own declarations are the rows.
 */
export function forwardingOf<R extends Declaring>(
  lambda: Lambda,
  outer: Scope,
  resolve: (callee: Expression, scope: Scope) => R | undefined,
): { runner: R; title: TitleTemplate } | undefined {
  if (lambda.parameters.length === 0) return undefined;
  const scope = enterLambda(outer, lambda);
  const positions = new Map(
    lambda.parameters.flatMap((names, at) => names.map(({ name }) => [name, names.length === 1 ? at : null] as const)),
  );
  const localValue = (name: string): Expression | undefined => {
    const variable = lookUp(scope, name);
    return variable?.scope === scope ? variable.value : undefined;
  };
  const isGiven = (expression: Expression): boolean => positions.has(chainOf(expression).links[0]?.name ?? '');

  const templateOf = (expression: Expression, depth = 0): TitleTemplate => {
    if (expression.kind === 'literal') return [expression.text];
    if (expression.kind === 'group' && expression.role === 'text')
      return expression.items.flatMap((item) => templateOf(item, depth));
    if (expression.kind !== 'name') return [null];
    const value = depth < 4 && localValue(expression.name);
    return value ? templateOf(value, depth + 1) : [positions.get(expression.name) ?? null];
  };
  const mentionsGiven = (expression: Expression, depth = 0): boolean => {
    if (expression.kind !== 'name') return childrenOf(expression).some((child) => mentionsGiven(child, depth));
    const value = depth < 4 && localValue(expression.name);
    return value ? mentionsGiven(value, depth + 1) : positions.has(expression.name);
  };
  /** It runs a given function for its own sake, not for a value to work on. */
  const runsGiven = (statement: Expression): boolean => {
    const [first] =
      statement.kind === 'group' && (statement.role === 'statement' || statement.role === 'return')
        ? statement.items
        : [];
    const callee = first?.kind === 'call' ? first.callee : undefined;
    const isRun =
      callee?.kind === 'name' || (callee?.kind === 'member' && /^(?:call|apply|body|fn|run)$/.test(callee.name));
    return (isRun && isGiven(callee)) || childrenOf(statement).some(runsGiven);
  };
  const isBody = (argument: Expression, depth = 0): boolean => {
    const value = argument.kind === 'name' && depth < 4 && localValue(argument.name);
    if (value) return isBody(value, depth + 1);
    if (argument.kind === 'lambda') return argument.body.some(runsGiven);
    if (argument.kind === 'call') return argument.args.some((inner) => inner.kind === 'name' && isCallback(inner.name));
    return argument.kind === 'name' || argument.kind === 'member'
      ? isGiven(argument)
      : childrenOf(argument).some((child) => isBody(child, depth));
  };
  const isCallback = (name: string): boolean =>
    positions.has(name) && /^(?:body|fn|cb|callback|run|test\w*|\w+Fn)$/.test(name);

  const declarations: { call: Call; runner: R; passes: boolean }[] = [];
  const visit = (expression: Expression): void => {
    const runner =
      expression.kind === 'call' && expression.args.length > 0 ? resolve(expression.callee, scope) : undefined;
    if (expression.kind === 'call' && runner?.declares === 'test') {
      const [title, ...rest] = expression.args;
      // A function further on may take both in one object.
      const bodies = title?.kind === 'group' && title.role === 'list' ? expression.args : rest;
      const passes = !!title && mentionsGiven(title) && bodies.some((argument) => isBody(argument));
      if (passes || !runner.wrapper) {
        if (rest.length > 0 || passes) declarations.push({ call: expression, runner, passes });
        return;
      }
    }
    childrenOf(expression).forEach(visit);
  };
  lambda.body.forEach(visit);

  const isSkip = ({ runner }: (typeof declarations)[number]): boolean => runner.modifiers.includes('skip');
  const chosen =
    declarations.find((each) => !isSkip(each) && !each.runner.wrapper) ??
    declarations.find((each) => !isSkip(each)) ??
    declarations[0];
  const title = chosen?.call.args[0];
  if (!chosen?.passes || !title || declarations.some((each) => !each.passes && !isSkip(each))) return undefined;
  const templates = new Set(
    declarations
      .filter(({ runner }) => !runner.wrapper)
      .map(({ call }) => JSON.stringify(call.args[0] && templateOf(call.args[0]))),
  );
  return templates.size > 1 ? undefined : { runner: chosen.runner, title: templateOf(title) };
}
