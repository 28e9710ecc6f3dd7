/** What, inside a function, comes from its caller. */
import type { Given, TitleTemplate } from '../../../model/facts.ts';
import { childrenOf, type Expression, type Lambda } from '../../../syntax/expression.ts';
import { enterLambda, lookUp, type Scope, type Variable } from '../../../syntax/scope.ts';
import { collectionOf } from '../../../syntax/tables.ts';

/** These give the same items again. */
const KEEPS_ITEMS = /^(?:flat|filter|slice|sort|toSorted|reverse)$/;
const LISTS_ITEMS = /^(?:concat|from|entries|values)$/;
const RUNS = /^(?:call|apply|body|fn|run|test|check|verify|act|execute)$/;
const CALLBACK = /^(?:body|fn|cb|callback|run|test\w*|\w+Fn)$/;
const MOST_STEPS = 6;

export class GivenValues {
  /** That of the function's body. */
  readonly scope: Scope;
  private readonly given = new Map<Variable, Given>();

  /** `table` is an expression in it that is to count as its first argument. */
  constructor(
    lambda: Lambda,
    outer: Scope,
    private readonly table?: Expression,
  ) {
    this.scope = enterLambda(outer, lambda);
    lambda.parameters.forEach((_, at) => {
      this.bind(lambda, this.scope, at, { at });
    });
  }

  private bind(lambda: Lambda, scope: Scope, position: number, origin: Given): void {
    const names = lambda.parameters[position] ?? [];
    for (const { name, property } of names) {
      const variable = scope.variables.get(name);
      if (variable)
        this.given.set(
          variable,
          property === undefined || property === '[]' ? origin : { at: origin.at, key: property },
        );
    }
  }

  /** Enters a callback. Its first parameter is an item of `items`, where it is called for each. */
  enter(callback: Lambda, outer: Scope, items: Expression | undefined): Scope {
    const scope = enterLambda(outer, callback);
    const origin = items && this.originOf(items, outer);
    if (origin) this.bind(callback, scope, 0, origin);
    return scope;
  }

  /** The value of a variable that the function itself declares. */
  private localOf(expression: Expression, scope: Scope): Variable | undefined {
    const variable = expression.kind === 'name' ? lookUp(scope, expression.name) : undefined;
    for (let around = variable?.scope; around; around = around.parent) if (around === this.scope) return variable;
    return undefined;
  }

  originOf(expression: Expression, scope: Scope, steps = 0): Given | undefined {
    if (expression === this.table) return { at: 0 };
    if (steps > MOST_STEPS) return undefined;
    const next = (inner: Expression | undefined, within = scope): Given | undefined =>
      inner && this.originOf(inner, within, steps + 1);
    const keyed = (whole: Given | undefined, key: string | undefined): Given | undefined =>
      key === undefined || key === '[]' ? whole : whole && whole.key === undefined ? { at: whole.at, key } : undefined;
    switch (expression.kind) {
      case 'name': {
        const variable = this.localOf(expression, scope);
        return variable && (this.given.get(variable) ?? keyed(next(variable.value, variable.scope), variable.property));
      }
      case 'member':
        return keyed(next(expression.object), expression.name);
      case 'call': {
        const { callee, args } = expression;
        if (callee.kind !== 'member') return undefined;
        return KEEPS_ITEMS.test(callee.name)
          ? next(callee.object)
          : LISTS_ITEMS.test(callee.name)
            ? next(args[0])
            : undefined;
      }
      case 'group': {
        const { role, items, operator } = expression;
        if (role === 'list') return items.length === 1 ? next(items[0]) : undefined;
        if (role !== 'choice') return undefined;
        const last = items.at(-1);
        const origin = next(items.at(-2));
        if (origin && operator && last?.kind === 'literal') return { ...origin, otherwise: last.text };
        return JSON.stringify(origin) === JSON.stringify(next(last)) ? origin : undefined;
      }
      default:
        return undefined;
    }
  }

  templateOf(expression: Expression, scope: Scope, steps = 0): TitleTemplate {
    if (expression.kind === 'literal') return [expression.text];
    if (expression.kind === 'group' && expression.role === 'text')
      return expression.items.flatMap((item) => this.templateOf(item, scope, steps));
    const origin = this.originOf(expression, scope);
    if (origin) return [origin];
    const local = steps < MOST_STEPS ? this.localOf(expression, scope) : undefined;
    return local?.value && !local.property ? this.templateOf(local.value, local.scope, steps + 1) : [null];
  }

  mentions(expression: Expression, scope: Scope, steps = 0): boolean {
    if (expression === this.table) return true;
    if (expression.kind !== 'name') return childrenOf(expression).some((child) => this.mentions(child, scope, steps));
    const local = this.localOf(expression, scope);
    if (!local || this.given.has(local)) return !!local;
    return steps < MOST_STEPS && !!local.value && this.mentions(local.value, local.scope, steps + 1);
  }

  /** Whether it is a function of the caller's, or one that runs such a function. */
  isBody(argument: Expression, scope: Scope, items?: Expression, steps = 0): boolean {
    if (argument.kind === 'name' || argument.kind === 'member') {
      if (this.originOf(argument, scope)) return true;
      const local = steps < MOST_STEPS ? this.localOf(argument, scope) : undefined;
      return !!local?.value && this.isBody(local.value, local.scope, undefined, steps + 1);
    }
    if (argument.kind === 'lambda') {
      const inner = this.enter(argument, scope, items);
      return argument.body.some((statement) => this.runsGiven(statement, inner));
    }
    if (argument.kind === 'call')
      return argument.args.some(
        (each) => each.kind === 'name' && CALLBACK.test(each.name) && this.originOf(each, scope),
      );
    return childrenOf(argument).some((child) => this.isBody(child, scope, undefined, steps));
  }

  /** It runs a given function for its own sake, not for a value to work on. */
  private runsGiven(statement: Expression, outer: Scope): boolean {
    const isRun = statement.kind === 'group' && (statement.role === 'statement' || statement.role === 'return');
    const [first] = isRun ? statement.items : [];
    const callee = first?.kind === 'call' ? first.callee : undefined;
    const called = callee?.kind === 'member' && RUNS.test(callee.name) ? callee.object : callee;
    if (called?.kind === 'name' && this.originOf(called, outer)) return true;
    const items = statement.kind === 'call' ? collectionOf(statement) : undefined;
    return childrenOf(statement).some((child) =>
      this.runsGiven(child, child.kind === 'lambda' ? this.enter(child, outer, items) : outer),
    );
  }
}
