import { type Call, chainOf, type Expression, type Lambda, type Link } from '../syntax/expression.ts';
import { enterLambda, isCapitalised, lookUp, openScope, type Scope, type Variable } from '../syntax/scope.ts';
import { NAMES_RECORD } from '../vocabulary/helpers.ts';
import { isBuilt } from './kinds.ts';
import { spiedVariables } from './spies.ts';

/** A captured callback is the code under test, so what it gives when run is an outcome. */
export const RUNS_CALLBACK = /^(?:handle|apply|invoke|run|call|accept|execute|doFilter)(?:Async)?$/i;

const STAND_IN = /mock|spy|fake|stub|record|set_?up/i;

/** The variables that hold something a mock recorded. A check on one of them is an interaction. */
export class RecordedVariables {
  private readonly recorded = new Set<Variable>();
  /** Filled by a mock's callback, so that resetting them between tests changes nothing. */
  private readonly captors = new Set<Variable>();

  private readonly values = new Map<Variable, Expression>();

  has(variable: Variable | undefined): boolean {
    return variable !== undefined && this.recorded.has(variable);
  }

  /** Notes what a variable was given. */
  assign(variable: Variable | undefined, value: Expression): void {
    if (!variable) return;
    // Tests share a field, and any of them may have run before.
    const isFieldSetElsewhere = this.values.has(variable) && !isBuilt(this.values.get(variable) ?? value);
    if (!isFieldSetElsewhere || variable.value === value) this.values.set(variable, value);
  }

  /** Whether the test made the variable's value itself. */
  holdsBuilt(variable: Variable | undefined): boolean {
    const value = variable && !variable.property && this.values.get(variable);
    return !!value && isBuilt(value);
  }

  /** A name such as `toolCalls` suggests a spy, unless the source shows it to be the result of the code under test. */
  isNamedAsRecord(links: readonly Link[], variable: Variable | undefined): boolean {
    const at = links.findIndex(({ name, call }) => !call && NAMES_RECORD.test(name));
    if (at < 0) return false;
    const value =
      links[0]?.call ?? (variable && (at > 0 ? (this.values.get(variable) ?? variable.value) : variable.value));
    if (!value || (value.kind !== 'call' && value.kind !== 'member') || isBuilt(value)) return true;
    const source = chainOf(value).links;
    const isResult = source.some(({ call }) => call);
    return (
      !isResult ||
      [variable?.type ?? '', ...[...source, ...links.slice(0, at)].map(({ name }) => name)].some((name) =>
        STAND_IN.test(name),
      )
    );
  }

  enter(outer: Scope, lambda: Lambda, isRecorded: (position: number) => boolean): Scope {
    const scope = enterLambda(outer, lambda);
    lambda.parameters.forEach((names, position) => {
      if (isRecorded(position)) for (const { name } of names) this.mark(scope.variables.get(name), true);
    });
    return scope;
  }

  mark(variable: Variable | undefined, isRecorded: boolean): void {
    if (!variable) return;
    if (isRecorded) this.recorded.add(variable);
    else if (!this.captors.has(variable)) this.recorded.delete(variable);
  }

  capture(variable: Variable | undefined): void {
    if (variable) this.captors.add(variable);
    this.mark(variable, true);
  }

  /** `taker` is the call that the function is given to. */
  noteSpy(lambda: Lambda, taker: Link | undefined, scope: Scope): void {
    for (const name of spiedVariables(lambda, taker)) this.capture(lookUp(scope, name));
  }

  /** What a recorded value hands out through `out var` is recorded too. */
  declareOutArguments({ args }: Call, scope: Scope): void {
    for (const [name, variable] of openScope(scope, args).variables) {
      scope.variables.set(name, variable);
      this.mark(variable, true);
    }
  }
}

/** `JSON.parse(x)` or `new URL(x)` is still `x`; what the code under test makes of `x` is an outcome. */
export function convertsArgument(links: Link[], index: number, variable: Variable | undefined): boolean {
  const root = links[0]?.name ?? '';
  if (links[index]?.call?.form === 'awaited' || links.slice(1, index).some(({ call }) => call)) return false;
  return (
    (index === 0 && /parse|decod|extract|read|string|^to/i.test(root)) || (isCapitalised(root) && !variable?.value)
  );
}
