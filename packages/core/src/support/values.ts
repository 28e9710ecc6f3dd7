/** Reading the values that setting up an application comes to. */
import type { Term } from '../model/outline.ts';
import type { Argument, Protection, Value } from '../model/wiring.ts';

export const UNKNOWN: Value = { kind: 'unknown' };
/** In a path, it stands for what is computed. */
export const COMPUTED = '{?}';

/** The items of lists at any depth. An object is one item. */
export function flattened(args: readonly Argument[]): Argument[] {
  return args.flatMap((each) =>
    each.value.kind === 'list' && !isObject(each.value) ? flattened(each.value.items) : each,
  );
}

export const isObject = (value: Value): boolean =>
  value.kind === 'list' && value.items.some(({ name }) => name !== undefined);

export const positional = (args: readonly Argument[] = []): Argument[] =>
  args.filter(({ name, value }) => name === undefined && !isObject(value));

/** Arguments that are passed by name, or as properties of an object. */
export function optionsIn(args: readonly Argument[] = [], name: RegExp | undefined): Argument[] {
  const all = args.flatMap((each) => (each.name === undefined && each.value.kind === 'list' ? each.value.items : each));
  return all.filter((each) => each.name !== undefined && name?.test(each.name));
}

export const textIn = (value: Value | undefined): string => (value?.kind === 'text' ? value.text : COMPUTED);

export const textsIn = (args: readonly Argument[]): string[] => flattened(args).map(({ value }) => textIn(value));

/** `HttpMethod.GET`, `MethodGet` and `"get"` are all `GET`. */
export function methodsIn(args: readonly Argument[]): string[] {
  return flattened(args).flatMap(({ value }) => {
    const name = value.kind === 'foreign' ? (value.steps.at(-1)?.name ?? '') : textIn(value);
    return /^(?:Method)?(get|post|put|patch|delete|head|options|trace)$/i.exec(name)?.[1]?.toUpperCase() ?? [];
  });
}

export const namesIn = (value: Value): string[] =>
  value.kind === 'foreign' ? value.steps.map(({ name }) => name) : [];

export function joinedPath(prefix: string, path: string, keepsSlash = false): string {
  const whole = `/${prefix}${path === '' ? '' : '/'}${path}`.replace(/\/{2,}/g, '/');
  return keepsSlash ? whole : whole.replace(/(?<=.)\/$/, '');
}

/** As code, in one spelling for all languages. */
export function printed(term: Term): string {
  const all = (terms: readonly Term[], separator = ', '): string => terms.map(printed).join(separator);
  switch (term.is) {
    case 'name':
      return term.name;
    case 'text':
      return JSON.stringify(term.text);
    case 'constant':
      return term.text;
    case 'member':
      return `${printed(term.object)}.${term.name}`;
    case 'call':
      return `${printed(term.callee)}${term.typeArguments ?? ''}(${all(term.args)})`;
    case 'property':
      return `${term.name}: ${printed(term.value)}`;
    case 'list':
      return term.items.some(({ is }) => is === 'property') ? `{ ${all(term.items)} }` : `[${all(term.items)}]`;
    case 'sum':
      return all(term.items, ' + ');
    case 'any':
    case 'spread':
      return all(term.items, ' | ');
    default:
      return '(…) => …';
  }
}

/** A call in a chain, without what comes before it. */
export const printedStep = ({
  name,
  typeArguments = '',
  args = [],
}: {
  name: string;
  typeArguments?: string;
  args?: Argument[];
}): string => `${name}${typeArguments}(${args.map(({ term }) => printed(term)).join(', ')})`;

export const together = (all: readonly Protection[]): Protection => ({
  uses: all.flatMap(({ uses }) => uses),
  exemptions: all.flatMap(({ exemptions }) => exemptions),
});

/** Patterns for only the methods that an object such as `{ path, method }` names, if it names any. */
export function forItsMethods(object: Argument, patterns: readonly string[]): string[] {
  const methods = methodsIn(optionsIn([{ ...object, name: undefined }], /^methods?$/));
  return methods.length > 0 ? methods.flatMap((method) => patterns.map((each) => `${method} ${each}`)) : [...patterns];
}
