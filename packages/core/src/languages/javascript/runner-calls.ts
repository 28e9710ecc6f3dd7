/** The one recogniser of `it`, `test` and `describe`, under whatever name and modifiers. */
import type { TitleTemplate } from '../../model/facts.ts';
import { enterLambda, type Import, lookUp, type Scope, type Variable } from '../../model/scope.ts';
import { type Call, childrenOf, type Expression, type Lambda } from '../../model/syntax.ts';
import { composed } from './title-template.ts';
import { forwardingOf } from './wrappers.ts';

export interface Runner {
  /** `namespace` is a whole test framework, imported under one name. */
  declares: 'test' | 'suite' | 'namespace';
  modifiers: string[];
  /** It is only named like a runner's function, so its arguments must look right too. */
  isGuess?: boolean;
  /** Set when only the exporting file can tell that this declares tests. */
  wrapper?: Import;
  tables?: Expression[];
  /** One of its branches expects the test to fail. */
  mayExpectFailure?: boolean;
  /** Set for a function that passes a title and a body on: how it makes the title. */
  title?: TitleTemplate;
}

const FRAMEWORK =
  /^(vitest|vite-plus\/test|@jest\/globals|node:test|bun:test|mocha|@playwright\/test|playwright\/test|tap)$/;
export const EXPECTS_FAILURE = /^(fail|fails|failing|expectFailure)$/;
const TEST = /^[xf]?(it|test|specify)$/;
const SUITE = /^[xf]?(describe|suite|context)$/;
/** Members that are called to get the function that declares: `test.each(table)(…)`. */
const FACTORY = /^(each|for|skipIf|runIf|todoIf|if|extend|prop|override|withContext)$/;
const OTHER_MEMBER =
  /^((before|after|around)(Each|All)?|step|use|configure|setTimeout|info|expect|mock|scoped|slow|run|call|apply|bind|assert|snapshot)$/;

function byName(name: string, markers: readonly string[] | undefined): Runner | undefined {
  const declares = (markers ? markers.includes(name) : TEST.test(name))
    ? 'test'
    : SUITE.test(name)
      ? 'suite'
      : undefined;
  return declares && { declares, modifiers: /^x(it|test|specify|describe|context)$/.test(name) ? ['skip'] : [] };
}

/** The import behind a variable, also one made with `require` or `await import()`. */
export function importOf({ imported, value, property }: Variable): Import | undefined {
  if (imported || !value) return imported;
  const call = value.kind === 'member' ? value.object : value;
  if (call.kind !== 'call') return undefined;
  const [specifier] = call.args;
  const isLoader = call.callee.kind === 'name' ? call.callee.name === 'require' : call.callee.kind === 'group';
  if (!isLoader || specifier?.kind !== 'literal') return undefined;
  return { from: specifier.text, name: value.kind === 'member' ? value.name : (property ?? '*') };
}

export class RunnerRecogniser {
  private readonly forwarded = new Map<Lambda, Runner | undefined>();
  private readonly resolving = new Set<Expression>();

  constructor(private readonly markers: readonly string[] | undefined) {}

  /** What calling `expression` declares, if anything. */
  resolve(expression: Expression, scope: Scope): Runner | undefined {
    switch (expression.kind) {
      case 'name':
        return this.ofName(expression.name, lookUp(scope, expression.name));
      case 'member':
        return this.ofMember(this.resolve(expression.object, scope), expression.name);
      case 'call':
        return this.ofResult(expression, scope);
      case 'group':
        return expression.role === 'choice'
          ? either(expression.items.map((item) => this.resolve(item, scope)))
          : undefined;
      default:
        return undefined;
    }
  }

  /** The runner that a function returns, or to which it passes a parameter as the title. */
  wrappedBy(lambda: Lambda, outer: Scope): Runner | undefined {
    const scope = enterLambda(outer, lambda);
    const parameters = lambda.parameters.flat().map(({ name }) => name);
    const mentionsParameter = (expression: Expression): boolean =>
      expression.kind === 'name'
        ? parameters.includes(expression.name)
        : childrenOf(expression).some(mentionsParameter);

    const runners: Runner[] = [];
    const visit = (expression: Expression): void => {
      const runner = expression.kind === 'call' ? this.resolve(expression.callee, scope) : undefined;
      if (expression.kind !== 'call' || !runner || runner.wrapper) childrenOf(expression).forEach(visit);
      else if (expression.args[0] && mentionsParameter(expression.args[0])) runners.push(runner);
    };
    lambda.body.forEach(visit);
    for (const value of returned(lambda.body)) {
      const runner = this.resolve(value, scope);
      if (runner && !runner.isGuess) runners.push(runner);
    }
    return runners.find(({ modifiers }) => !modifiers.includes('skip')) ?? runners[0];
  }

  /** The runner to which a function passes the title and the body that it is given, also through further calls. */
  forwardedTo(lambda: Lambda, outer: Scope): Runner | undefined {
    if (!this.forwarded.has(lambda)) {
      // Stored first, as functions can call themselves.
      this.forwarded.set(lambda, undefined);
      const found = forwardingOf(lambda, outer, (callee, scope) => {
        const variable = callee.kind === 'name' ? lookUp(scope, callee.name) : undefined;
        const inner = variable?.value?.kind === 'lambda' ? this.forwardedTo(variable.value, variable.scope) : undefined;
        return inner ?? this.resolve(callee, scope);
      });
      const title = found && composed(found.runner.title ?? [0], found.title);
      this.forwarded.set(lambda, found && { ...found.runner, isGuess: true, title });
    }
    return this.forwarded.get(lambda);
  }

  /** A function that only passes its title and body on. Its callers are the declarations. */
  standsIn(name: string, lambda: Lambda, outer: Scope): Runner | undefined {
    if (lambda.parameters.length < 2) return undefined;
    const forwarded = this.forwardedTo(lambda, outer);
    if (forwarded ?? !byName(name, this.markers)) return forwarded;
    const runner = this.guarded(lambda, () => this.wrappedBy(lambda, outer));
    return runner && { ...runner, isGuess: true };
  }

  private ofName(name: string, variable: Variable | undefined): Runner | undefined {
    if (!variable || this.markers?.includes(name)) return byName(name, this.markers);
    const imported = importOf(variable);
    if (imported) return this.ofImport(imported, name);

    const { value, property } = variable;
    if (value?.kind === 'lambda') return this.standsIn(name, value, variable.scope);
    const ofValue = value && this.guarded(value, () => this.resolve(value, variable.scope));
    const resolved = property ? this.ofMember(ofValue, property) : ofValue;
    if (resolved && !resolved.wrapper) return resolved;
    const guess = byName(property ?? name, this.markers);
    return guess ? { ...guess, isGuess: true } : resolved;
  }

  private ofImport(imported: Import, localName: string): Runner | undefined {
    const isWhole = imported.name === '*' || imported.name === 'default';
    if (FRAMEWORK.test(imported.from)) {
      if (!isWhole) return byName(imported.name, this.markers);
      return {
        declares: /^(node:test|tap|@playwright\/test)$/.test(imported.from) ? 'test' : 'namespace',
        modifiers: [],
      };
    }
    const named = byName(isWhole ? localName : imported.name, this.markers);
    return named ? { ...named, isGuess: true } : { declares: 'test', modifiers: [], isGuess: true, wrapper: imported };
  }

  private ofMember(owner: Runner | undefined, name: string): Runner | undefined {
    if (!owner || OTHER_MEMBER.test(name)) return undefined;
    if (owner.wrapper?.name === '*') return this.ofImport({ from: owner.wrapper.from, name }, name);
    const named = byName(name, undefined);
    if (named && !owner.wrapper)
      return { ...owner, declares: named.declares, modifiers: [...owner.modifiers, ...named.modifiers] };
    if (owner.declares === 'namespace') return undefined;
    return { ...owner, declares: named?.declares ?? owner.declares, modifiers: [...owner.modifiers, name] };
  }

  private ofResult(call: Call, scope: Scope): Runner | undefined {
    const { callee } = call;
    const variable = callee.kind === 'name' ? lookUp(scope, callee.name) : undefined;
    const lambda = variable?.value?.kind === 'lambda' ? variable.value : undefined;
    if (variable && lambda) {
      // `const itIf = (holds) => (holds ? it : it.skip)`
      const inner = enterLambda(variable.scope, lambda);
      const results = this.guarded(lambda, () => returned(lambda.body).map((value) => this.resolve(value, inner)));
      const runner = either(results ?? []);
      return runner?.isGuess ? undefined : runner;
    }
    const runner = this.resolve(callee, scope);
    if (!runner) return undefined;
    if (!isFactory(runner)) return runner.wrapper && runner.modifiers.length === 0 ? runner : undefined;
    const last = runner.modifiers.at(-1);
    const [first] = call.args;
    const constant = first?.kind === 'literal' ? first.text : undefined;
    const skips = (last === 'skipIf' && constant === 'true') || (last === 'runIf' && constant === 'false');
    const isTable = last === 'each' || last === 'for';
    return {
      ...runner,
      modifiers: [...runner.modifiers, skips ? 'skip' : '()'],
      tables: isTable ? call.args : runner.tables,
    };
  }

  /** Definitions can refer to themselves. */
  private guarded<T>(expression: Expression, compute: () => T): T | undefined {
    if (this.resolving.has(expression)) return undefined;
    this.resolving.add(expression);
    const result = compute();
    this.resolving.delete(expression);
    return result;
  }
}

export function isFactory(runner: Runner): boolean {
  return FACTORY.test(runner.modifiers.at(-1) ?? '');
}

/** Of `holds ? it : it.skip`, only the modifiers that every branch has are certain. */
function either(branches: (Runner | undefined)[]): Runner | undefined {
  const runners = branches.filter((runner) => runner !== undefined);
  const first = runners.find((runner) => !runner.wrapper) ?? runners[0];
  return (
    first && {
      ...first,
      mayExpectFailure: runners.some(
        (each) => each.mayExpectFailure ?? each.modifiers.some((name) => EXPECTS_FAILURE.test(name)),
      ),
      modifiers: first.modifiers.filter((name) => runners.every((other) => other.modifiers.includes(name))),
    }
  );
}

function returned(body: readonly Expression[]): Expression[] {
  return body.flatMap((item) => {
    if (item.kind !== 'group' && item.kind !== 'conditional') return [];
    return item.kind === 'group' && item.role === 'return' ? item.items : returned(childrenOf(item));
  });
}
