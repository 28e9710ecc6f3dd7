/** Finds what a call refers to: a function in this file, or one that another file may hold. */
import type { HelperCall } from '../model/facts.ts';
import type { Scope, Variable } from '../model/scope.ts';
import type { SourceUnit } from '../model/source-unit.ts';
import type { Call, Lambda, Link } from '../model/syntax.ts';
import type { Language } from '../model/test-case.ts';
import { HARMLESS, MAY_CHECK, NOT_A_CHECK } from './helper-names.ts';
import { isCapitalised, typeOf } from './signature.ts';

export interface Callee {
  link: Link;
  lambda: Lambda;
  scope: Scope;
}

/** Static calls on these are never helpers, and there are very many of them. */
const PLATFORM_CLASS =
  /^(?:Arg|It|A|Guid|Task|Date\w*|Time\w*|String|Math|List|Map|Set|Arrays|Collections|Optional|Instant|Duration|Mono|Flux|Stream|Objects?|System|Enumerable|Convert|Substitute|Mock|Mockito|UUID|Integer|Long|Console|Thread|Files?|Paths?)$/;

function overloadFor(overloads: Lambda[] | undefined, call: Call): Lambda | undefined {
  const count = call.args.length;
  const byNearness = (lambda: Lambda): number => Math.abs(lambda.parameters.length - count);
  // An overload that calls another of the same length must not find itself.
  const others = overloads?.filter(({ start, end }) => call.start < start || call.start >= end);
  return others?.toSorted((a, b) => byNearness(a) - byNearness(b))[0];
}

export function findCallee(
  links: Link[],
  variable: Variable | undefined,
  scope: Scope,
  unit: SourceUnit,
): Callee | undefined {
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

export function foreignCall(
  links: Link[],
  index: number,
  variable: Variable | undefined,
  language: Language,
): Pick<HelperCall, 'name' | 'owner'> | undefined {
  const { name = '', call } = links[index] ?? {};
  const root = links[0];
  if (!root || !name || call?.form === 'new' || NOT_A_CHECK.test(name) || root.name === 'console') return undefined;
  const imported = variable?.imported;

  if (index === 0) {
    if (language === 'javascript' && imported)
      return {
        name: imported.name === '*' || imported.name === 'default' ? name : imported.name,
        owner: imported.from,
      };
    if (HARMLESS.test(name)) return undefined;
    if (imported) return { name, owner: imported.from };
    // A JS parameter or destructured function could be anything.
    return variable && !MAY_CHECK.test(name) ? undefined : { name };
  }
  if (index === 1 && !root.call) {
    if (language === 'javascript' && imported) return { name, owner: imported.from };
    const isStatic = language !== 'javascript' && !variable && isCapitalised(root.name);
    if (isStatic) return PLATFORM_CLASS.test(root.name) ? undefined : { name, owner: root.name };
  }
  if (!MAY_CHECK.test(name) || name === 'then') return undefined;
  return { name, owner: (index === 1 && language !== 'javascript' && typeOf(variable)) || '' };
}
