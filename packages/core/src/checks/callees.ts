/** Finds the function in this file that a call refers to. */
import type { Names, RootedChain } from '../model/library.ts';
import type { TestUnit } from '../model/test-unit.ts';
import type { Call, Lambda, Link } from '../syntax/expression.ts';
import { isCapitalised, lookUp, type Scope, typeOf } from '../syntax/scope.ts';
import { MAY_CHECK } from '../vocabulary/helpers.ts';

export interface Callee {
  link: Link;
  lambda: Lambda;
  scope: Scope;
}

export function rootOf(links: Link[], scope: Scope, packageRoots: Names): RootedChain {
  const [first, second] = links;
  // `org.mockito.Mockito.verify` is `Mockito.verify`.
  const type =
    first && packageRoots.includes(first.name) && !lookUp(scope, first.name)
      ? links.findIndex(({ name, call }) => call ?? isCapitalised(name))
      : -1;
  if (type > 0 && isCapitalised(links[type]?.name ?? ''))
    return {
      links: links.slice(type),
      qualifier: links
        .slice(0, type)
        .map(({ name }) => `${name}.`)
        .join(''),
    };
  const isSelf = second !== undefined && (first?.name === 'this' || first?.name === 'super');
  const root = isSelf ? second : first;
  return { links: isSelf ? links.slice(1) : links, variable: root && lookUp(scope, root.name) };
}

function overloadFor(overloads: Lambda[] | undefined, call: Call): Lambda | undefined {
  const count = call.args.length;
  const byNearness = (lambda: Lambda): number => Math.abs(lambda.parameters.length - count);
  // An overload that calls another of the same length must not find itself.
  const others = overloads?.filter(({ start, end }) => call.start < start || call.start >= end);
  return others?.toSorted((a, b) => byNearness(a) - byNearness(b))[0];
}

export function findCallee({ links, variable }: RootedChain, scope: Scope, unit: TestUnit): Callee | undefined {
  const [first, second] = links;
  if (!first) return undefined;
  const value = variable?.value;
  if (first.call && first.call.form !== 'new') {
    if (variable && value?.kind === 'lambda') return { link: first, lambda: value, scope: variable.scope };
    for (let current: Scope | undefined = scope; current; current = current.parent) {
      const lambda = overloadFor(current.methods?.get(first.name), first.call);
      if (lambda) return { link: first, lambda, scope: current };
    }
    return undefined;
  }
  if (!second?.call) return undefined;

  if (variable && value?.kind === 'lambda' && /^(?:Invoke|run|accept|apply|call|execute)$/.test(second.name))
    return { link: second, lambda: value, scope: variable.scope };
  if (variable && value?.kind === 'group' && MAY_CHECK.test(second.name))
    for (const item of value.items)
      if (item.kind === 'property' && item.name === second.name && item.value.kind === 'lambda')
        return { link: second, lambda: item.value, scope: variable.scope };
  const members = unit.classes.get(typeOf(variable) ?? first.name);
  const lambda = overloadFor(members?.methods?.get(second.name), second.call);
  return members && lambda && { link: second, lambda, scope: members };
}
