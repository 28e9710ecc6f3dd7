/** The one recogniser of `it`, `test` and `describe`, under whatever name and modifiers. */
import { type Call, childrenOf, type Expression, type Import, type Lambda } from '../../../syntax/expression.ts';
import { enterLambda, lookUp, type Scope, type Variable } from '../../../syntax/scope.ts';
import { either, isFactory, type Runner } from './runner.ts';
import { composed } from './title-template.ts';
import { forwardingOf } from './wrappers.ts';

const FRAMEWORK =
  /^(vitest|vite-plus\/test|@jest\/globals|node:test|bun:test|mocha|@playwright\/test|playwright\/test|tap)$/;
const TEST = /^[xf]?(it|test|specify)$/;
const SUITE = /^[xf]?(describe|suite|context)$/;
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
      case 'lambda':
        return this.standsIn('', expression, scope);
      case 'group':
        if (expression.role === 'list') return this.ofObject(expression.items, scope);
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
      this.forwarded.set(lambda, this.passedOnBy(lambda, outer));
    }
    return this.forwarded.get(lambda);
  }

  /** A loop is read as a wrapper that is given what it goes through. */
  loopedBy(loop: Expression, scenarios: Expression, scope: Scope): Runner | undefined {
    const { start, end } = loop;
    return this.passedOnBy({ kind: 'lambda', start, end, parameters: [], body: [loop] }, scope, scenarios);
  }

  private passedOnBy(lambda: Lambda, outer: Scope, scenarios?: Expression): Runner | undefined {
    const found = forwardingOf(lambda, outer, (callee, scope) => this.resolve(callee, scope), scenarios);
    // Its tables are in the forwarding now.
    return (
      found && {
        ...found.runner,
        isGuess: true,
        tables: undefined,
        forwarding: composed(found.runner.forwarding, found.forwarding),
      }
    );
  }

  /** A function that only passes its title and body on. Its callers are the declarations. */
  standsIn(name: string, lambda: Lambda, outer: Scope): Runner | undefined {
    const forwarded = this.forwardedTo(lambda, outer);
    if (forwarded ?? (lambda.parameters.length < 2 || !byName(name, this.markers))) return forwarded;
    const runner = this.guarded(lambda, () => this.wrappedBy(lambda, outer));
    return runner && { ...runner, isGuess: true };
  }

  /** What a function returns: `const itIf = (holds) => (holds ? it : it.skip)`. */
  madeBy(lambda: Lambda, outer: Scope): Runner | undefined {
    const inner = enterLambda(outer, lambda);
    return either(this.guarded(lambda, () => returned(lambda.body).map((value) => this.resolve(value, inner))) ?? []);
  }

  private ofObject(items: readonly Expression[], scope: Scope): Runner | undefined {
    const members = new Map<string, Runner>();
    for (const item of items) {
      const runner = item.kind === 'property' ? this.resolve(item.value, scope) : undefined;
      if (item.kind === 'property' && runner && (!runner.wrapper || runner.forwarding)) members.set(item.name, runner);
    }
    return members.size > 0 ? { declares: 'namespace', modifiers: [], members } : undefined;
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
    if (owner?.members) return owner.members.get(name);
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
      const made = this.madeBy(lambda, variable.scope);
      // What another module's function gives may be anything.
      return made?.wrapper && !made.forwarding ? undefined : made;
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

function returned(body: readonly Expression[]): Expression[] {
  return body.flatMap((item) => {
    if (item.kind !== 'group' && item.kind !== 'conditional') return [];
    return item.kind === 'group' && item.role === 'return' ? item.items : returned(childrenOf(item));
  });
}
