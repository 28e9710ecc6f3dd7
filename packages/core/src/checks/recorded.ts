import { enterLambda, isCapitalised, openScope, type Scope, type Variable } from '../model/scope.ts';
import type { Call, Lambda, Link } from '../model/syntax.ts';

/** The variables that hold something a mock recorded. A check on one of them is an interaction. */
export class RecordedVariables {
  private readonly recorded = new Set<Variable>();
  /** Filled by a mock's callback, so that resetting them between tests changes nothing. */
  private readonly captors = new Set<Variable>();

  has(variable: Variable | undefined): boolean {
    return variable !== undefined && this.recorded.has(variable);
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
