import type { Annotation, Constant } from '../../../model/facts.ts';
import { memoize, ownValue } from '../../../support/collections.ts';
import type { Dialect, Resolved } from './dialect.ts';
import type { Part, Type, TypeIndex } from './type-index.ts';

const DEEPEST_CONSTANT = 8;

/** Looks up annotations' constants, and lists beside each the annotations that it stands for. */
export function annotationReader(
  dialect: Dialect,
  types: TypeIndex,
): (annotations: readonly Annotation[], from: Part) => Resolved[] {
  const certain = (found: readonly Type[]): Type[] => (found.length === 1 ? [...found] : []);

  const ownersOf = (owner: string, from: Part): Type[] => {
    if (owner) return certain(types.resolve(owner, from));
    const statics = from.file.imports?.statics ?? [];
    return [...types.enclosing(types.typeOf(from)), ...statics.flatMap((name) => certain(types.resolve(name, from)))];
  };

  const evaluate = (constant: Constant, from: Part, depth = 0): string =>
    constant
      .map((piece) => {
        if (typeof piece === 'string') return piece;
        const names = piece.reference.split('.');
        const name = names.pop() ?? '';
        const holder = ownersOf(names.join('.') || (ownValue(from.file.imports?.constants, name) ?? ''), from)
          .flatMap((owner) => types.lineage(owner).flatMap(({ parts }) => parts))
          .find(({ facts }) => ownValue(facts.constants, name));
        const value = holder?.facts.constants?.[name];
        return holder && value && depth < DEEPEST_CONSTANT ? evaluate(value, holder, depth + 1) : name;
      })
      .join('');

  const expand = (annotation: Annotation, from: Part, seen: Type[]): Resolved[] => {
    const { name, qualified } = annotation;
    const declared = dialect
      .typeNames(qualified ?? name)
      .map((written) => types.resolve(written, from))
      .find((found) => found.length > 0);
    const args: Resolved['args'] = {};
    for (const [key, values] of Object.entries(annotation.args ?? {}))
      args[key] = values.map((value) => evaluate(value, from));
    const packages = qualified ? [qualified.slice(0, -name.length - 1)] : (from.file.imports?.open ?? []);
    const self: Resolved = { name, qualified, packages, isLocal: declared !== undefined, args };

    const [meaning = [], ...others] = (declared ?? []).map((type) => {
      if (seen.includes(type)) return [];
      // What the user wrote is looked up where it stands, and the rest where the annotation is declared.
      const used = Object.entries(args).map(([key, values = []]): [string, Constant[]] => [
        key,
        values.map((value) => [value]),
      ]);
      return dialect
        .standsFor(type.facts, { name, args: Object.fromEntries(used) })
        .flatMap((inner) => expand(inner, type, [...seen, type]));
    });
    // Of an ambiguous name, only what all its readings share is known.
    const textOf = (each: Resolved): string => JSON.stringify([each.name, each.args]);
    const isShared = (each: Resolved): boolean => others.every((other) => other.map(textOf).includes(textOf(each)));
    return [self, ...meaning.filter(isShared)];
  };

  // Most methods of a class have the same few annotations.
  const bare = memoize((from: Part) =>
    memoize((name: string) => memoize((qualified: string | undefined) => expand({ name, qualified }, from, []))),
  );
  return (annotations, from) =>
    annotations.flatMap((each) => (each.args ? expand(each, from, []) : bare(from)(each.name)(each.qualified)));
}
