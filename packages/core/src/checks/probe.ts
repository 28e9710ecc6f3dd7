import type { Library, RootedChain } from '../model/library.ts';
import type { Check } from '../model/test-case.ts';
import type { Expression } from '../syntax/expression.ts';
import { lookUp, type Scope, type Variable } from '../syntax/scope.ts';

/** Where an expression stands: its scope, and what the helpers around it were called with. */
export interface Site {
  scope: Scope;
  passed?: ReadonlyMap<Variable, Value>;
}

export interface Value extends Site {
  expression: Expression;
}

/** A check with the code that makes it, from which its worth is judged once the whole test is known. */
export interface Probe extends Site {
  check: Check;
  chain: RootedChain;
  library?: Library;
  /** The link that makes it a check. */
  at: number;
  /** A library's own check on calls, not an assertion on something recorded. */
  isVerification?: boolean;
}

const MOST_PASSED = 20;

/** A helper's parameter stands for what it was called with. */
export function throughHelpers(value: Value, depth = 0): Value {
  const { expression, scope, passed } = value;
  const variable = passed && expression.kind === 'name' ? lookUp(scope, expression.name) : undefined;
  const argument = variable && passed?.get(variable);
  return argument && depth < MOST_PASSED ? throughHelpers({ ...argument, passed }, depth + 1) : value;
}

/** What a probe's names stand for as seen from a caller, which binds more parameters. */
export function calledWith(probe: Probe, outer: ReadonlyMap<Variable, Value>): Probe['passed'] {
  const { passed } = probe;
  return !passed ? outer : passed.size > MOST_PASSED ? passed : new Map([...outer, ...passed]);
}
