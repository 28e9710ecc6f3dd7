import { chainOf, type Expression, type Import, type Lambda } from './expression.ts';

export interface Variable {
  /** Where the declaration stands, which is where its value's names are looked up. */
  scope: Scope;
  type?: string;
  value?: Expression;
  /** The property of `value` that the variable was destructured from. */
  property?: string;
  imported?: Import;
}

export interface Scope {
  parent?: Scope;
  variables: Map<string, Variable>;
  /** A class's methods by name, with their overloads. */
  methods?: Map<string, Lambda[]>;
}

/** Opens a scope and hoists the declarations that stand directly in `body`. */
export function openScope(parent: Scope | undefined, body: readonly Expression[]): Scope {
  const scope: Scope = { parent, variables: new Map() };
  for (const item of body) {
    if (item.kind !== 'binding' || !item.declares) continue;
    for (const { name, property } of item.targets)
      scope.variables.set(name, { scope, type: item.type, value: item.value, property });
  }
  return scope;
}

export function enterLambda(parent: Scope, lambda: Lambda): Scope {
  const scope = openScope(parent, lambda.body);
  for (const position of lambda.parameters)
    for (const { name, type } of position) scope.variables.set(name, { scope, type });
  return scope;
}

export function lookUp(scope: Scope | undefined, name: string): Variable | undefined {
  for (let current = scope; current; current = current.parent) {
    const variable = current.variables.get(name);
    if (variable) return variable;
  }
  return undefined;
}

export const isCapitalised = (name: string): boolean => /^\p{Lu}/u.test(name);

/** The declared type, or the class whose constructor or factory gave the value. */
export function typeOf(variable: Variable | undefined): string | undefined {
  if (variable?.type || variable?.value?.kind !== 'call' || variable.property) return variable?.type;
  const [first, second] = chainOf(variable.value).links;
  if (!first || !isCapitalised(first.name) || lookUp(variable.scope, first.name)?.value) return undefined;
  // A one-letter class is only a prefix of its factory, as in `A.Captured<T>()`.
  return first.name.length === 1 && !first.call ? second?.name : first.name;
}
