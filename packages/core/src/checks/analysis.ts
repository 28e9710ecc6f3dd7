import type { HelperCall } from '../model/facts.ts';
import type { CheckRules, RootedChain } from '../model/library.ts';
import type { CheckKind, Rows } from '../model/test-case.ts';
import type { TestUnit } from '../model/test-unit.ts';
import type { LineIndex } from '../support/lines.ts';
import {
  type Call,
  chainOf,
  type Expression,
  type Lambda,
  type Link,
  type Name,
  type Span,
} from '../syntax/expression.ts';
import type { Scope, Variable } from '../syntax/scope.ts';
import { collectionOf, itemsIn } from '../syntax/tables.ts';
import { MAY_CHECK, NOT_A_CHECK } from '../vocabulary/helpers.ts';
import { rootOf } from './callees.ts';
import { argumentsText } from './expectation.ts';
import type { Matcher } from './matcher.ts';
import { loopsOverNothing } from './never-run.ts';
import { calledWith, type Probe, type Value } from './probe.ts';
import { digestsOf } from './rows.ts';
import { Stubs } from './stubs.ts';

export interface FileContext {
  rules: CheckRules;
  unit: TestUnit;
  text: string;
  lines: LineIndex;
  /** Whether a call or property of this name lays down a mock's answer. */
  givesAnswer: (name: string) => boolean;
  match: Matcher;
  /** Functions that the user named as assertions. */
  isAssertion(links: readonly Link[]): boolean;
}

/** Helpers that call helpers multiply their checks; past this many, the shape no longer changes. */
const MOST_CHECKS = 2000;

/** What the walk has found in one function. */
export class Analysis {
  readonly probes: Probe[] = [];
  readonly calls: HelperCall[] = [];
  /** Where the checks stand, helpers' included. */
  readonly spans: Span[] = [];
  /** The same-file helpers that were followed. */
  readonly helpers: Lambda[] = [];
  /** The function returns something that a mock recorded. */
  returnsRecorded = false;
  /** The test fails unless its checks are reached, as after `expect.assertions(1)`. */
  countsChecks = false;
  /** The rows of the tables that its checks loop over. */
  rows: Rows | undefined;
  readonly stubs: Stubs;
  /** The variables that it has declared and not mentioned since, and so cannot have filled. */
  readonly untouched = new Set<Variable | undefined>();
  private implied: (() => void) | undefined;

  /** `scope` holds the function's parameters. */
  constructor(
    private readonly file: FileContext,
    readonly scope?: Scope,
  ) {
    this.stubs = new Stubs(file.givesAnswer);
  }

  /** Walks a loop, or a call such as `forEach`: nothing counts if it never runs, and its rows do if it holds checks. */
  loop<T>(expression: Expression, scope: Scope, walk: () => T): T | false {
    const collection = collectionOf(expression);
    if (loopsOverNothing(expression, (each) => itemsIn(each, scope, (variable) => this.untouched.has(variable)))) {
      if (collection) this.rows ??= [];
      this.unheeded(walk);
      return false;
    }
    const before = this.probes.length + this.calls.length;
    const result = walk();
    const rows =
      collection && this.probes.length + this.calls.length > before && itemsIn(collection, scope, () => true);
    if (rows && rows.length > 0) this.addRows(digestsOf(rows, scope));
    return result;
  }

  private addRows(rows: Rows): void {
    this.rows = [...(this.rows ?? []), ...rows];
  }

  /** Whether the test is over before what `expression` starts could fail it. */
  endsWithout(expression: Expression, test: Lambda | undefined): boolean {
    const { rules, text } = this.file;
    if (!rules.mayWait) return true;
    return !!test && !this.countsChecks && !rules.mayWait(test, text.slice(expression.end, test.end));
  }

  add(at: Span, kind: CheckKind, library: string, probe: Omit<Probe, 'check'>, never = false): void {
    this.probes.push({
      ...probe,
      check: { kind, library, line: this.file.lines.line(at.start), never: never || undefined },
    });
    this.spans.push(at);
  }

  /** A check that counts only if the test has no other. */
  imply(at: Span, library: string, probe: Omit<Probe, 'check'>): void {
    this.implied ??= () => {
      this.add(at, 'interaction', library, { ...probe, isVerification: true });
    };
  }

  addCall(call: Omit<HelperCall, 'line'>, at: Span): void {
    this.calls.push({ ...call, line: this.file.lines.line(at.start) });
  }

  /** Notes a call that may lead to checks in another file. */
  addForeignCall(chain: RootedChain, index: number, scope: Scope, takesRecorded: boolean, isLast = false): void {
    const { name, call } = chain.links[index] ?? {};
    const foreign =
      name &&
      call &&
      call.form !== 'new' &&
      !NOT_A_CHECK.test(name) &&
      this.file.rules.foreignCall(chain, index, isLast);
    if (!foreign) return;
    const mayCheck = MAY_CHECK.test(foreign.name);
    const values = mayCheck || isLast ? argumentsText(call.args, { scope }) : '';
    this.addCall(
      { ...foreign, recorded: takesRecorded || undefined, expects: values ? `${name}(${values})` : undefined },
      call,
    );
    if (mayCheck && !foreign.owner) this.spans.push(call);
  }

  /** Counts a same-file helper's checks at the place that calls it, or passes it on. */
  inline(inner: Analysis, helper: Lambda, name: string, at: Call | Name, scope: Scope): void {
    const line = this.file.lines.line(at.start);
    if (this.probes.length + this.calls.length < MOST_CHECKS) {
      const passed = new Map<Variable, Value>();
      for (const [position, expression] of at.kind === 'call' && inner.probes.length > 0 ? at.args.entries() : []) {
        const parameter = inner.scope?.variables.get(helper.parameters[position]?.[0]?.name ?? '');
        if (parameter) passed.set(parameter, { expression, scope });
      }
      for (const probe of inner.probes)
        this.probes.push({ ...probe, passed: calledWith(probe, passed), check: { ...probe.check, line, via: name } });
      for (const call of inner.calls) this.calls.push({ ...call, line });
    }
    if (this.helpers.includes(helper)) return;
    this.helpers.push(helper);
    if (inner.rows) this.addRows(inner.rows);
    if (inner.probes.length > 0) this.spans.push(at, ...inner.spans.slice(0, 20));
  }

  /** What `walk` finds cannot fail the test. */
  unheeded(walk: () => unknown): void {
    const checksBefore = this.probes.length;
    const callsBefore = this.calls.length;
    walk();
    for (const { check } of this.probes.slice(checksBefore)) check.kind = 'vacuous';
    this.calls.length = callsBefore;
  }

  /** The checks from this one on are reached only under a condition. For one that always fails, that is the point. */
  guardFrom(first: number): void {
    for (const { check, chain } of this.probes.slice(first))
      if (!chain.links.some(({ name }) => /^(?:fail\w*|throw|unreachable)$/i.test(name))) check.isGuarded = true;
  }

  leaveToEnvironment(first: number): void {
    for (const { check } of this.probes.slice(first)) check.needsEnvironment = true;
  }

  /** A test that seems to check nothing may end in an extension method or a page object's, whatever its name. */
  finishTest({ body }: Lambda, scope: Scope): void {
    if (this.probes.length === 0) this.implied?.();
    if (this.countsChecks)
      for (const { check } of this.probes) {
        check.isGuarded = undefined;
        check.needsEnvironment = undefined;
      }
    const statement = body.at(-1);
    const last = statement?.kind === 'group' ? statement.items[0] : statement;
    if (this.probes.length > 0 || last?.kind !== 'call' || last.callee.kind !== 'member') return;
    const { name } = last.callee;
    if (MAY_CHECK.test(name) || this.calls.some((call) => call.name === name)) return;
    const chain = rootOf(chainOf(last).links, scope, this.file.rules.packageRoots);
    if (chain.links.length > 1) this.addForeignCall(chain, chain.links.length - 1, scope, false, true);
  }
}
