/** How JVM and .NET runners spell classes and methods. */
import type { NamedReference } from '../../../model/reference.ts';

/** Drops the assembly, type and fixture arguments, and dots nested classes. */
export function classNameOf(reported: string): string {
  return reported
    .replace(/\([^]*\)|<.*>|`\d+|\[.*\]/g, '')
    .replace(/,.*/, '')
    .replace(/[$+]/g, '.')
    .trim();
}

export interface MethodName {
  name: string;
  /** What stands in the parentheses: types on the JVM, values in .NET. */
  inParentheses?: string;
  /** Nothing follows the name. */
  isBare: boolean;
}

/** Reads `m`, `m()`, `m(String)[1]`, `m{String}[1]`, `m[0: v=1]`, `m<Int32>(1)` and `m (1,2)`. */
export function methodNameOf(reported: string): MethodName | undefined {
  const match = /^([\p{L}\p{M}\d_$]+)(?:<.*?>)?(?:$|\s?[({]([^)}]*)|\s?\[| on )/u.exec(reported);
  return match?.[1] ? { name: match[1], inParentheses: match[2], isBare: match[1] === reported } : undefined;
}

/** Kotlin's names may hold spaces and parentheses, and the compiler adds `$module` to an internal one. */
export function freeNamesOf(reported: string): MethodName[] {
  if (!/^[^([]*[ $,!'-]|^\W/.test(reported)) return [];
  const [, name = '', inParentheses] =
    /^(.*?)(?:[({]([\w$., [\]]*)[)}])?(?:\[.*)?$/s.exec(reported.slice(0, 1000)) ?? [];
  const spellings = [{ name: reported }, { name, inParentheses }, { name: name.replace(/\$\w+$/, ''), inParentheses }];
  return spellings.map((each) => ({ ...each, isBare: each.name === reported }));
}

/** Compares by simple names, as source and runner qualify them differently. */
export function sameTypes(declared: readonly string[], reported: string): boolean {
  const simple = (type: string): string =>
    type
      .replace(/\[\]|\.\.\./g, '')
      .replace(/^.*[.$]/, '')
      .trim();
  const types = reported === '' ? [] : reported.split(',').map(simple);
  return types.length === declared.length && types.every((type, index) => type === simple(declared[index] ?? ''));
}

/** xUnit 3 repeats the class in the method's name, or gives it only there. */
export function withClassSplitOff(reference: NamedReference): NamedReference {
  const { className, name } = reference;
  if (className && name.startsWith(`${className}.`)) return { ...reference, name: name.slice(className.length + 1) };
  // The first form is that of a class with arguments of its own.
  const forms = [/^([\p{L}\d_.+]+(?:<[^>]*>|\([^)]*\))+)\.(\p{L}[^]*)$/u, /^([\p{L}\d_.+]+)\.([^]+)$/u];
  const qualified = className ? undefined : forms.map((form) => form.exec(name)).find(Boolean);
  return qualified ? { ...reference, className: qualified[1] ?? '', name: qualified[2] ?? '' } : reference;
}
