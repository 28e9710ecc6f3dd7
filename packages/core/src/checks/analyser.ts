import {
  type Binding,
  type Call,
  chainOf,
  type Conditional,
  type Expression,
  type Group,
  type Lambda,
} from '../syntax/expression.ts';
import { alwaysReturns, truthOf } from '../syntax/flow.ts';
import { lookUp, openScope, type Scope } from '../syntax/scope.ts';
import { MAY_CHECK } from '../vocabulary/helpers.ts';
import { Analysis, type FileContext } from './analysis.ts';
import { CallMemo } from './call-memo.ts';
import { ChainReader, type Frame, type Walker } from './chains.ts';
import { readsEnvironment, TELLS_RUNNER } from './environment.ts';
import { kindOfAssert, throwChecks } from './kinds.ts';
import { RecordedVariables } from './recorded.ts';

/**
 * Walks a function in order, counting checks and following which values a mock recorded. Every
 * `visit` returns whether the expression's value is such a recorded one.
 */
export class CheckAnalyser implements Walker {
  private readonly recorded = new RecordedVariables();
  private readonly known = new CallMemo(() => new Analysis(this.file));
  private readonly chains: ChainReader;

  constructor(private readonly file: FileContext) {
    this.chains = new ChainReader(file, this.recorded, this);
    for (const { body, scope } of file.unit.setUp) {
      const frame = { scope, found: new Analysis(file) };
      // A hook is no spy, whatever it stores.
      if (body.kind === 'lambda') this.visitCallback(body, frame, false, false);
      else this.visit(body, frame);
    }
  }

  /** `name` is a helper's; a test has none. */
  analyse(lambda: Lambda, outer: Scope, name?: string, recordedArguments: boolean[] = []): Analysis {
    const key = recordedArguments.includes(true) ? recordedArguments.join() : '';
    return this.known.get(lambda, key, () => {
      const scope = this.recorded.enter(outer, lambda, (position) => recordedArguments[position] ?? false);
      const found = new Analysis(this.file, scope);
      const throwFails = name === undefined || (MAY_CHECK.test(name) && !name.startsWith('require'));
      this.visitStatements(lambda.body, { scope, found, throwFails, test: name === undefined ? lambda : undefined });
      if (name === undefined) found.finishTest(lambda, scope);
      return found;
    });
  }

  private visitAll(expressions: readonly Expression[], frame: Frame): boolean {
    let isRecorded = false;
    for (const expression of expressions) isRecorded = this.visit(expression, frame) || isRecorded;
    return isRecorded;
  }

  private visitStatements(statements: readonly Expression[], frame: Frame): void {
    const reached = statements.findIndex(alwaysReturns) + 1 || Infinity;
    let guarded: number | undefined;
    let optional: number | undefined;
    for (const statement of statements.slice(0, reached)) {
      const before = frame.found.probes.length;
      this.visit(statement, frame);
      // An early return that has checks of its own is only another way to pass.
      if (
        statement.kind === 'conditional' &&
        truthOf(statement.test) === undefined &&
        alwaysReturns(statement.then) &&
        frame.found.probes.length === before
      ) {
        guarded ??= before;
        const exit = this.file.text.slice(statement.then.start, statement.then.end);
        if (readsEnvironment(statement.test, frame.scope) && !TELLS_RUNNER.test(exit)) optional ??= before;
      }
    }
    if (optional !== undefined) frame.found.leaveToEnvironment(optional);
    if (guarded !== undefined) frame.found.guardFrom(guarded);
    if (reached < statements.length) frame.found.unheeded(() => this.visitAll(statements.slice(reached), frame));
  }

  visit(expression: Expression, frame: Frame, isDiscarded = false): boolean {
    switch (expression.kind) {
      case 'literal':
        return false;
      case 'name': {
        const { name } = expression;
        const variable = lookUp(frame.scope, name);
        frame.found.untouched.delete(variable);
        // A function that is passed on is taken to be called.
        if (variable?.value?.kind === 'lambda')
          frame.found.inline(
            this.analyse(variable.value, variable.scope, name),
            variable.value,
            name,
            expression,
            frame.scope,
          );
        return this.recorded.has(variable) || this.recorded.isNamedAsRecord([{ name }], variable);
      }
      case 'property':
        return this.visit(expression.value, frame);
      case 'lambda':
        this.recorded.noteSpy(expression, undefined, frame.scope);
        return this.visitCallback(expression, frame, false, frame.isCapturing ?? false);
      case 'binding':
        return this.visitBinding(expression, frame);
      case 'conditional':
        return this.visitConditional(expression, frame);
      case 'group':
        return frame.found.loop(expression, frame.scope, () => this.visitGroup(expression, frame, isDiscarded));
      default:
        return frame.found.loop(expression, frame.scope, () => this.chains.visit(expression, frame, isDiscarded));
    }
  }

  visitCallback(
    lambda: Lambda,
    { scope: outer, found }: Frame,
    receivesRecorded: boolean,
    isCapturing: boolean,
  ): boolean {
    const scope = this.recorded.enter(outer, lambda, () => receivesRecorded);
    const { returnsRecorded } = found;
    this.visitStatements(lambda.body, { scope, found, isCapturing });
    found.returnsRecorded = returnsRecorded;
    return false;
  }

  private visitConditional({ test, then, otherwise }: Conditional, frame: Frame): boolean {
    const truth = truthOf(test);
    this.visit(test, frame);
    const before = frame.found.probes.length;
    for (const [branch, isDead] of [
      [then, truth === false],
      [otherwise, truth === true],
    ] as const)
      if (branch && isDead) frame.found.unheeded(() => this.visit(branch, frame));
      else if (branch) this.visit(branch, frame);
    if (truth !== undefined || otherwise) return false;
    frame.found.guardFrom(before);
    if (frame.found.probes.length > before && readsEnvironment(test, frame.scope))
      frame.found.leaveToEnvironment(before);
    return false;
  }

  private visitBinding(binding: Binding, frame: Frame): boolean {
    const { targets, value, declares } = binding;
    if (!value) return false;
    frame.found.stubs.noteBinding(binding, frame.scope);
    // A named function counts where it is used, but a spy's variables are known from here on.
    if (value.kind === 'lambda' && declares) {
      this.recorded.noteSpy(value, undefined, frame.scope);
      return false;
    }
    // One that is assigned is most often an event's handler, and no spy.
    const isRecorded =
      value.kind === 'lambda'
        ? this.visitCallback(value, frame, false, frame.isCapturing ?? false)
        : this.visit(value, frame);
    for (const { name, property } of targets) {
      const variable = lookUp(frame.scope, name);
      this.recorded.assign(variable, value);
      if (declares) frame.found.untouched.add(variable);
      else frame.found.untouched.delete(lookUp(frame.scope, name.split(/[.[]/)[0] ?? ''));
      if (frame.isCapturing && !declares) this.recorded.capture(variable);
      else this.recorded.mark(variable, isRecorded || (!!property && this.readsRecord(value, property)));
    }
    return false;
  }

  /** `const { calls } = spy.mock` reads `spy.mock.calls`. */
  private readsRecord(value: Expression, property: string): boolean {
    return (
      value.kind === 'member' && this.file.match({ links: [...chainOf(value).links, { name: property }] }).isRecorded
    );
  }

  private visitGroup(expression: Group, frame: Frame, isDiscarded: boolean): boolean {
    const { role, items, operator } = expression;
    const { found, scope } = frame;
    const [first] = items;
    if (role === 'block' || role === 'unheeded') {
      const visit = (): void => {
        this.visitStatements(items, { ...frame, scope: openScope(scope, items) });
      };
      if (role === 'block') visit();
      else found.unheeded(visit);
      return false;
    }
    if (expression.isConcurrent && found.endsWithout(expression, frame.test)) {
      found.unheeded(() => this.visitAll(items, frame));
      return false;
    }
    if (role === 'statement' && first) return this.visit(first, frame, true) && false;
    if (operator === '++' && frame.isCapturing && first?.kind === 'name')
      this.recorded.capture(lookUp(scope, first.name));
    // `false && expect(…)`
    if (isDiscarded && (operator === '&&' || operator === '||') && truthOf(first) === (operator === '||')) {
      found.unheeded(() => this.visitAll(items, frame));
      return false;
    }

    const before = found.probes.length;
    const isRecorded = this.visitAll(items, frame);
    if (expression.isHandler) found.guardFrom(before);
    if (role === 'return') found.returnsRecorded ||= isRecorded;
    else if (role === 'assert') {
      const call: Call = { ...expression, kind: 'call', callee: expression, args: items.slice(0, 1) };
      const links = [{ name: 'assert', call }];
      const kind = found.stubs.areAllLaidDown(links, 0, scope)
        ? 'vacuous'
        : kindOfAssert(call, isRecorded, (name) => this.recorded.holdsBuilt(lookUp(scope, name)));
      found.add(expression, kind, 'assert', { scope, at: 0, chain: { links } });
    } else if (
      role === 'throw' &&
      first?.kind === 'call' &&
      throwChecks(first, frame.throwFails ?? false, this.file.rules)
    )
      found.add(expression, 'outcome', 'throw', { scope, at: 0, chain: { links: [{ name: 'throw' }] } });
    return isRecorded;
  }
}
