import type { CheckFacts } from '../model/facts.ts';
import type { CheckRules, RootedChain } from '../model/library.ts';
import { lookUp, openScope, type Scope } from '../model/scope.ts';
import type { SourceUnit } from '../model/source-unit.ts';
import {
  type Binding,
  chainOf,
  childrenOf,
  type Expression,
  type Group,
  type Lambda,
  type Link,
  type Span,
} from '../model/syntax.ts';
import type { Check, CheckKind } from '../model/test-case.ts';
import type { LineIndex } from '../support/lines.ts';
import { findCallee, rootOf } from './callees.ts';
import { MAY_CHECK, NAMES_RECORD, NOT_A_CHECK, RUNS_CALLBACK } from '../model/helper-names.ts';
import { kindOf, throwChecks } from './kinds.ts';
import type { Match, Matcher } from './matcher.ts';
import { CallMemo } from './call-memo.ts';
import { convertsArgument, RecordedVariables } from './recorded.ts';
import { countsNone } from './vacuous.ts';

export interface FileContext {
  rules: CheckRules;
  unit: SourceUnit;
  lines: LineIndex;
  match: Matcher;
  /** Functions that the user named as assertions. */
  isAssertion(links: readonly Link[]): boolean;
}

export interface Analysis extends CheckFacts {
  /** Where the checks stand, helpers' included. */
  spans: Span[];
  /** The same-file helpers that were followed. */
  helpers: Lambda[];
  /** The function returns something that a mock recorded. */
  returnsRecorded: boolean;
}

interface Frame {
  scope: Scope;
  found: Analysis;
  /** Inside a mock's callback, where whatever is stored comes from the mock's arguments. */
  isCapturing?: boolean;
  /** A `throw` here is a way to write `fail()`. */
  throwFails?: boolean;
}

/** Helpers that call helpers multiply their checks; past this many, the shape no longer changes. */
const MOST_CHECKS = 2000;
const STORES = /^(push|set|add|put|increment|getAndIncrement)/i;

/**
 * Walks a function in order, counting checks and following which values a mock recorded. Every
 * `visit` returns whether the expression's value is such a recorded one.
 */
export class CheckAnalyser {
  private readonly recorded = new RecordedVariables();
  private readonly known = new CallMemo<Analysis>(emptyAnalysis);

  constructor(private readonly file: FileContext) {
    for (const { body, scope } of file.unit.setUp) this.visit(body, { scope, found: emptyAnalysis() });
  }

  /** `name` is a helper's; a test has none. */
  analyse(lambda: Lambda, outer: Scope, name?: string, recordedArguments: boolean[] = []): Analysis {
    const key = recordedArguments.includes(true) ? recordedArguments.join() : '';
    return this.known.get(lambda, key, () => this.walk(lambda, outer, name, recordedArguments));
  }

  private walk(lambda: Lambda, outer: Scope, name: string | undefined, recordedArguments: boolean[]): Analysis {
    const found = emptyAnalysis();
    const scope = this.recorded.enter(outer, lambda, (position) => recordedArguments[position] ?? false);
    const throwFails = name === undefined || (MAY_CHECK.test(name) && !name.startsWith('require'));
    const frame = { scope, found, throwFails };
    // Nothing runs after a bare `return` at the top of the body.
    const reached = lambda.body.findIndex((item) => item.kind === 'group' && item.role === 'return') + 1 || Infinity;
    this.visitAll(lambda.body.slice(0, reached), frame);
    this.visitUnheeded(lambda.body.slice(reached), frame);
    if (name === undefined && found.checks.length === 0) this.addLastCall(lambda, found);
    return found;
  }

  /** A test that seems to check nothing may end in an extension method or a page object's, whatever its name. */
  private addLastCall({ body }: Lambda, found: Analysis): void {
    const statement = body.at(-1);
    const last = statement?.kind === 'group' ? statement.items[0] : statement;
    const name = last?.kind === 'call' && last.callee.kind === 'member' && last.callee.name;
    if (name && !NOT_A_CHECK.test(name) && !MAY_CHECK.test(name) && !found.calls.some((call) => call.name === name))
      found.calls.push({ name, owner: '', line: this.file.lines.line(last.start) });
  }

  private visitAll(expressions: readonly Expression[], frame: Frame): boolean {
    let isRecorded = false;
    for (const expression of expressions) isRecorded = this.visit(expression, frame) || isRecorded;
    return isRecorded;
  }

  private visitUnheeded(expressions: readonly Expression[], frame: Frame): void {
    const { checks, calls } = frame.found;
    const [checksBefore, callsBefore] = [checks.length, calls.length];
    this.visitAll(expressions, frame);
    for (const check of checks.slice(checksBefore)) check.kind = 'vacuous';
    calls.length = callsBefore;
  }

  private visit(expression: Expression, frame: Frame, isDiscarded = false): boolean {
    switch (expression.kind) {
      case 'literal':
        return false;
      case 'name': {
        const variable = lookUp(frame.scope, expression.name);
        // A function that is passed on is taken to be called.
        if (variable?.value?.kind === 'lambda')
          this.inline(variable.value, variable.scope, expression.name, expression, [], frame);
        return this.recorded.has(variable) || NAMES_RECORD.test(expression.name);
      }
      case 'property':
        return this.visit(expression.value, frame);
      case 'lambda':
        return this.visitCallback(expression, frame, false);
      case 'binding':
        return this.visitBinding(expression, frame);
      case 'conditional':
        return this.visitAll(childrenOf(expression), frame) && false;
      case 'group':
        return this.visitGroup(expression, frame);
      default:
        return this.visitChain(expression, frame, isDiscarded);
    }
  }

  private visitCallback(
    lambda: Lambda,
    frame: Frame,
    receivesRecorded: boolean,
    isCapturing = frame.isCapturing,
  ): boolean {
    const scope = this.recorded.enter(frame.scope, lambda, () => receivesRecorded);
    const { returnsRecorded } = frame.found;
    this.visitAll(lambda.body, { scope, found: frame.found, isCapturing });
    frame.found.returnsRecorded = returnsRecorded;
    return false;
  }

  private visitBinding({ targets, value, declares }: Binding, frame: Frame): boolean {
    // A named function counts where it is used.
    if (!value || (value.kind === 'lambda' && declares)) return false;
    const isRecorded = this.visit(value, frame);
    for (const { name, property } of targets) {
      const variable = lookUp(frame.scope, name);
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

  private visitGroup(expression: Group, frame: Frame): boolean {
    const { role, items } = expression;
    const [first] = items;
    if (role === 'block') return this.visitAll(items, { ...frame, scope: openScope(frame.scope, items) }) && false;
    if (role === 'unheeded') {
      this.visitUnheeded(items, { ...frame, scope: openScope(frame.scope, items) });
      return false;
    }
    if (role === 'statement' && first) return this.visit(first, frame, true) && false;

    const isRecorded = this.visitAll(items, frame);
    if (role === 'return') frame.found.returnsRecorded ||= isRecorded;
    else if (role === 'assert') {
      const isConstant = first?.kind === 'literal' && first.text === 'true';
      this.add(frame, expression, isConstant ? 'vacuous' : isRecorded ? 'interaction' : 'outcome', 'assert');
    } else if (role === 'throw' && first?.kind === 'call' && throwChecks(first, frame.throwFails ?? false))
      this.add(frame, expression, 'outcome', 'throw');
    return isRecorded;
  }

  private visitChain(expression: Expression, frame: Frame, isDiscarded: boolean): boolean {
    const chain = chainOf(expression);
    const rooted = rootOf(chain.links, frame.scope, this.file.rules.packageRoots);
    const { links, variable } = rooted;
    const match = this.file.match(rooted);
    const callee = findCallee(rooted, frame.scope, this.file.unit);
    const isStubbing = match.role === 'stubbing';
    const checksBefore = frame.found.checks.length;

    let isRecorded = chain.head ? this.visit(chain.head, frame) : this.recorded.has(variable);
    isRecorded ||= match.isRecorded || links.some(({ name, call }) => !call && NAMES_RECORD.test(name));
    let subjectIsRecorded: boolean | undefined;
    let helperChecks = false;
    for (const [index, link] of links.entries()) {
      const { call } = link;
      if (!call) continue;
      const receivesRecorded = isRecorded || subjectIsRecorded === true || isStubbing || match.role === 'interaction';
      const recordedArguments = call.args.map((argument) =>
        argument.kind === 'lambda'
          ? this.visitCallback(argument, frame, receivesRecorded, isStubbing || frame.isCapturing)
          : this.visit(argument, frame),
      );
      const takesRecorded = recordedArguments.includes(true);
      if (match.role && index >= match.at) subjectIsRecorded ??= takesRecorded;

      if (isRecorded) this.recorded.declareOutArguments(call, frame.scope);

      if (callee?.link === link) {
        const inner = this.inline(callee.lambda, callee.scope, link.name, call, recordedArguments, frame);
        helperChecks = inner.checks.length > 0;
        isRecorded = inner.returnsRecorded;
      } else if (isRecorded && !match.role && (index === 0 || RUNS_CALLBACK.test(link.name))) isRecorded = false;
      else if (takesRecorded && convertsArgument(links, index, variable)) isRecorded = true;

      if (!match.role && callee?.link !== link) this.addCall(frame, rooted, index, takesRecorded);
    }
    this.noteCaptures(rooted, match, frame);

    const last = links.at(-1);
    if (this.file.isAssertion(links) && !helperChecks) this.add(frame, expression, 'outcome', 'configured');
    else if (isDiscarded && match.asStatement && !callee) this.add(frame, expression, 'outcome', match.asStatement);
    // What follows a helper that starts a check only finishes it; a helper may also share a library's name.
    else if (
      match.role &&
      !(callee && (helperChecks || callee.link === last || (callee.link === links[0] && match.at === 0)))
    ) {
      const holdsChecks = frame.found.checks.length > checksBefore;
      const kind = kindOf(match, links, chain.head, {
        isDiscarded,
        holdsChecks,
        isRecorded: isRecorded || subjectIsRecorded === true,
      });
      if (kind)
        this.add(
          frame,
          expression,
          kind,
          match.library?.name ?? '',
          kind === 'interaction' && (match.saysNever || countsNone(links)),
        );
    }
    return isRecorded;
  }

  /** Counts a same-file helper's checks at the place that calls it. */
  private inline(
    lambda: Lambda,
    scope: Scope,
    name: string,
    at: Span,
    recordedArguments: boolean[],
    { found }: Frame,
  ): Analysis {
    const inner = this.analyse(lambda, scope, name, recordedArguments);
    const line = this.file.lines.line(at.start);
    if (found.checks.length + found.calls.length < MOST_CHECKS) {
      for (const check of inner.checks) found.checks.push({ ...check, line, via: name });
      for (const call of inner.calls) found.calls.push({ ...call, line });
    }
    if (!found.helpers.includes(lambda)) {
      found.helpers.push(lambda);
      if (inner.checks.length > 0) found.spans.push(at, ...inner.spans.slice(0, 20));
    }
    return inner;
  }

  private add({ found }: Frame, at: Span, kind: CheckKind, library: string, never = false): void {
    const check: Check = { kind, library, line: this.file.lines.line(at.start) };
    if (never) check.never = true;
    found.checks.push(check);
    found.spans.push(at);
  }

  /** Notes a call that may lead to checks in another file. */
  private addCall({ found }: Frame, chain: RootedChain, index: number, takesRecorded: boolean): void {
    const { name, call } = chain.links[index] ?? {};
    const foreign =
      name && call && call.form !== 'new' && !NOT_A_CHECK.test(name) && this.file.rules.foreignCall(chain, index);
    if (!foreign) return;
    found.calls.push({ ...foreign, line: this.file.lines.line(call.start), recorded: takesRecorded || undefined });
    if (MAY_CHECK.test(foreign.name) && !foreign.owner) found.spans.push(call);
  }

  private noteCaptures({ links, variable }: RootedChain, { fills }: Match, { scope, isCapturing }: Frame): void {
    const [, second] = links;
    const [argument] = second?.call?.args ?? [];
    if (fills === 'receiver' || (isCapturing && second?.call && STORES.test(second.name)))
      this.recorded.capture(variable);
    else if (fills === 'argument' && argument?.kind === 'name') this.recorded.capture(lookUp(scope, argument.name));
  }
}

function emptyAnalysis(): Analysis {
  return { checks: [], calls: [], spans: [], helpers: [], returnsRecorded: false };
}
