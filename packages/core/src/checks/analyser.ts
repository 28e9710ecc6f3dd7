import { alwaysReturns, onlyLogs, truthOf } from '../model/flow.ts';
import type { RootedChain } from '../model/library.ts';
import { lookUp, openScope, type Scope } from '../model/scope.ts';
import {
  type Binding,
  type Call,
  chainOf,
  type Conditional,
  type Expression,
  type Group,
  type Lambda,
  type Link,
} from '../model/syntax.ts';
import { MAY_CHECK } from '../model/helper-names.ts';
import { Analysis, type FileContext } from './analysis.ts';
import { CallMemo } from './call-memo.ts';
import { findCallee, rootOf } from './callees.ts';
import { kindOf, throwChecks } from './kinds.ts';
import type { Match } from './matcher.ts';
import { convertsArgument, RecordedVariables, RUNS_CALLBACK } from './recorded.ts';
import { spiedVariables } from './spies.ts';
import { countsNone } from './vacuous.ts';

interface Frame {
  scope: Scope;
  found: Analysis;
  /** Inside a mock's callback, where whatever is stored comes from the mock's arguments. */
  isCapturing?: boolean;
  /** A `throw` here is a way to write `fail()`. */
  throwFails?: boolean;
}

/** What walking a chain's calls has shown. */
interface Walked {
  isRecorded: boolean;
  subjectIsRecorded?: boolean;
  /** A same-file helper in it has checks of its own. */
  helperChecks?: boolean;
}

const STORES = /^(push|set|add|put|increment|getAndIncrement)/i;

/**
 * Walks a function in order, counting checks and following which values a mock recorded. Every
 * `visit` returns whether the expression's value is such a recorded one.
 */
export class CheckAnalyser {
  private readonly recorded = new RecordedVariables();
  private readonly known = new CallMemo(() => new Analysis(this.file));

  constructor(private readonly file: FileContext) {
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
      this.visitStatements(lambda.body, { scope, found, throwFails });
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
    for (const statement of statements.slice(0, reached)) {
      const before = frame.found.probes.length;
      this.visit(statement, frame);
      // An early return that has checks of its own is only another way to pass.
      if (
        statement.kind === 'conditional' &&
        truthOf(statement.test) === undefined &&
        alwaysReturns(statement.then) &&
        frame.found.probes.length === before
      )
        guarded ??= before;
    }
    if (guarded !== undefined) frame.found.guardFrom(guarded);
    if (reached < statements.length) frame.found.unheeded(() => this.visitAll(statements.slice(reached), frame));
  }

  private visit(expression: Expression, frame: Frame, isDiscarded = false): boolean {
    switch (expression.kind) {
      case 'literal':
        return false;
      case 'name': {
        const { name } = expression;
        const variable = lookUp(frame.scope, name);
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
        this.noteSpy(expression, undefined, frame);
        return this.visitCallback(expression, frame, false, frame.isCapturing ?? false);
      case 'binding':
        return this.visitBinding(expression, frame);
      case 'conditional':
        return this.visitConditional(expression, frame);
      case 'group':
        return this.visitGroup(expression, frame, isDiscarded);
      default:
        return this.visitChain(expression, frame, isDiscarded);
    }
  }

  private visitCallback(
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
    if (truth === undefined && !otherwise) frame.found.guardFrom(before);
    return false;
  }

  private visitBinding({ targets, value, declares }: Binding, frame: Frame): boolean {
    if (!value) return false;
    // A named function counts where it is used, but a spy's variables are known from here on.
    if (value.kind === 'lambda' && declares) {
      this.noteSpy(value, undefined, frame);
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
    if (role === 'statement' && first) return this.visit(first, frame, true) && false;
    if (operator === '++' && frame.isCapturing && first?.kind === 'name')
      this.recorded.capture(lookUp(scope, first.name));
    // `false && expect(…)`
    if (isDiscarded && (operator === '&&' || operator === '||') && truthOf(first) === (operator === '||')) {
      found.unheeded(() => this.visitAll(items, frame));
      return false;
    }

    const isRecorded = this.visitAll(items, frame);
    if (role === 'return') found.returnsRecorded ||= isRecorded;
    else if (role === 'assert') {
      const call: Call = { ...expression, kind: 'call', callee: expression, args: items.slice(0, 1) };
      const kind = truthOf(first) ? 'vacuous' : isRecorded ? 'interaction' : 'outcome';
      found.add(expression, kind, 'assert', { scope, at: 0, chain: { links: [{ name: 'assert', call }] } });
    } else if (role === 'throw' && first?.kind === 'call' && throwChecks(first, frame.throwFails ?? false))
      found.add(expression, 'outcome', 'throw', { scope, at: 0, chain: { links: [{ name: 'throw' }] } });
    return isRecorded;
  }

  private visitChain(expression: Expression, frame: Frame, isDiscarded: boolean): boolean {
    const { found, scope } = frame;
    const { links: written, head } = chainOf(expression);
    const last = written.at(-1);
    const [handler] = last?.name === 'catch' ? (last.call?.args ?? []) : [];
    // A promise's `catch` takes the failures of all that comes before it.
    if (handler && onlyLogs(handler) && last?.call?.callee.kind === 'member') {
      const { object } = last.call.callee;
      found.unheeded(() => this.visit(object, frame));
      return false;
    }

    const chain = rootOf(written, scope, this.file.rules.packageRoots);
    const { links } = chain;
    const match = this.file.match(chain);
    const callee = findCallee(chain, scope, this.file.unit);
    const [checksBefore, callsBefore] = [found.probes.length, found.calls.length];
    const { isRecorded, subjectIsRecorded, helperChecks } = this.visitLinks(chain, head, match, callee, frame);
    this.noteCaptures(chain, match, frame);

    const probe = { scope, chain, library: match.library, at: match.at };
    const library = match.library?.name ?? '';
    // What follows a helper that starts a check only finishes it; a helper may also share a library's name.
    const isHelpers =
      callee && (helperChecks === true || callee.link === last || (callee.link === links[0] && match.at === 0));
    if (this.file.isAssertion(links) && !helperChecks)
      found.add(expression, 'outcome', 'configured', { ...probe, at: links.length - 1 });
    else if (isDiscarded && match.asStatement && !callee)
      found.add(expression, 'outcome', match.asStatement, { ...probe, at: links.length - 1 });
    else if (match.role === 'opaque') found.addCall({ name: links[match.at]?.name ?? '', isOpaque: true }, expression);
    else if (match.role === 'implied') found.imply(expression, library, probe);
    else if (match.role && !isHelpers) {
      const kind = kindOf(match, links, head, {
        isDiscarded,
        holdsChecks: found.probes.length > checksBefore,
        isRecorded: isRecorded || subjectIsRecorded === true,
        isJustBuilt: (name) => this.recorded.holdsBuilt(lookUp(scope, name)),
      });
      // What it was meant to check is the code under test, and no helper.
      if (kind === 'vacuous') found.calls.length = callsBefore;
      const never = kind === 'interaction' && (match.saysNever || countsNone(links));
      if (kind) found.add(expression, kind, library, { ...probe, isVerification: match.role === 'interaction' }, never);
    }
    return isRecorded;
  }

  private visitLinks(
    chain: RootedChain,
    head: Expression | undefined,
    match: Match,
    callee: ReturnType<typeof findCallee>,
    frame: Frame,
  ): Walked {
    const { links, variable } = chain;
    const isStubbing = match.role === 'stubbing' || match.role === 'implied';
    const walked: Walked = { isRecorded: head ? this.visit(head, frame) : this.recorded.has(variable) };
    walked.isRecorded ||= match.isRecorded || this.recorded.isNamedAsRecord(links, variable);
    for (const [index, link] of links.entries()) {
      const { call } = link;
      if (!call) continue;
      const receivesRecorded =
        walked.isRecorded || walked.subjectIsRecorded === true || isStubbing || match.role === 'interaction';
      for (const argument of call.args)
        if (argument.kind === 'lambda' && !match.role) this.noteSpy(argument, link, frame);
      const recordedArguments = call.args.map((argument) =>
        argument.kind === 'lambda'
          ? this.visitCallback(argument, frame, receivesRecorded, isStubbing || frame.isCapturing === true)
          : this.visit(argument, frame),
      );
      const takesRecorded = recordedArguments.includes(true);
      if (match.role && index >= match.at) walked.subjectIsRecorded ??= takesRecorded;
      if (walked.isRecorded) this.recorded.declareOutArguments(call, frame.scope);

      if (callee?.link === link) {
        const inner = this.analyse(callee.lambda, callee.scope, link.name, recordedArguments);
        frame.found.inline(inner, callee.lambda, link.name, call, frame.scope);
        walked.helperChecks = inner.probes.length > 0;
        walked.isRecorded = inner.returnsRecorded;
        continue;
      }
      if (walked.isRecorded && !match.role && (index === 0 || RUNS_CALLBACK.test(link.name))) walked.isRecorded = false;
      else if (takesRecorded && convertsArgument(links, index, variable)) walked.isRecorded = true;
      if (!match.role) frame.found.addForeignCall(chain, index, frame.scope, takesRecorded);
    }
    return walked;
  }

  private noteSpy(lambda: Lambda, taker: Link | undefined, { scope }: Frame): void {
    for (const name of spiedVariables(lambda, taker)) this.recorded.capture(lookUp(scope, name));
  }

  private noteCaptures({ links, variable }: RootedChain, { fills }: Match, { scope, isCapturing }: Frame): void {
    const [, second] = links;
    const [argument] = second?.call?.args ?? [];
    if (fills === 'receiver' || (isCapturing && second?.call && STORES.test(second.name)))
      this.recorded.capture(variable);
    else if (fills === 'argument' && argument?.kind === 'name') this.recorded.capture(lookUp(scope, argument.name));
  }
}
