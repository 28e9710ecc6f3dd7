import { lookUp, type Scope, type Variable } from '../model/scope.ts';
import { type Chain, chainOf, type Link } from '../model/syntax.ts';

/** Longer chains are builders, and would only make the patterns slow. */
const MOST_LINKS = 40;
const ASSERTION_MODULE =
  /^(?:node:)?assert(?:\/strict)?$|^(?:chai|expect|vitest|@jest\/globals|@playwright\/test|sinon)$/;

const PACKAGE_ROOT = /^(?:org|com|io|reactor|junit)$/;

export const isCapitalised = (name: string): boolean => /^\p{Lu}/u.test(name);

/** The declared type, or the class whose constructor or factory gave the value. */
export function typeOf(variable: Variable | undefined): string | undefined {
  if (variable?.type || variable?.value?.kind !== 'call' || variable.property) return variable?.type;
  const [first, second] = chainOf(variable.value).links;
  if (!first || !isCapitalised(first.name) || lookUp(variable.scope, first.name)?.value) return undefined;
  return first.name === 'A' ? second?.name : first.name;
}

/** A chain without a leading `this` or package, and the variable that it starts from. */
export function rootOf({ links }: Chain, scope: Scope): { links: Link[]; variable?: Variable } {
  const [first, second] = links;
  // `org.mockito.Mockito.verify` is `Mockito.verify`.
  const type =
    first && PACKAGE_ROOT.test(first.name) && !lookUp(scope, first.name)
      ? links.findIndex(({ name, call }) => call ?? isCapitalised(name))
      : -1;
  if (type > 0 && isCapitalised(links[type]?.name ?? '')) return { links: links.slice(type) };
  const isSelf = second !== undefined && (first?.name === 'this' || first?.name === 'super');
  const root = isSelf ? second : first;
  return { links: isSelf ? links.slice(1) : links, variable: root && lookUp(scope, root.name) };
}

/** The text that the libraries' patterns read; see `Library`. */
export function signatureOf(links: readonly Link[], variable: Variable | undefined): string {
  const type = typeOf(variable);
  let signature = type && !links[0]?.call ? `<${type}>` : '';
  const shown =
    links.length > MOST_LINKS ? [...links.slice(0, MOST_LINKS / 2), ...links.slice(-MOST_LINKS / 2)] : links;
  shown.forEach(({ name, call }, index) => {
    signature += index === 0 ? rootName(name, variable) : `.${/^[\w$]*$/.test(name) ? name : '[]'}`;
    if (!call) return;
    const [first] = call.args;
    signature += !first ? '()' : first.kind === 'lambda' ? '(=>)' : '(_)';
  });
  return signature;
}

/** Undoes renamed imports: `strictEqual` from `node:assert` reads as `assert`. */
function rootName(name: string, variable: Variable | undefined): string {
  const imported = variable?.imported;
  if (!imported || !ASSERTION_MODULE.test(imported.from)) return name;
  if (imported.from.includes('assert')) return 'assert';
  return imported.name === '*' || imported.name === 'default' ? name : imported.name;
}
