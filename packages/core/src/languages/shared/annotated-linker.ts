import type { Annotation, Constant, Declared, MethodFacts, TestFacts, TypeFacts } from '../../model/facts.ts';
import { append, memoize, unique } from '../../support/collections.ts';
import { Hierarchy } from './type-index.ts';
import type { LinkContext, Linker } from '../language.ts';

/** An annotation whose constants have been looked up. */
export interface Resolved {
  name: string;
  qualified?: string;
  /** Its declaration is part of the scan, so what it stands for is listed beside it. */
  isLocal: boolean;
  args: Record<string, string[] | undefined>;
}

export interface MethodInContext {
  test: TestFacts;
  method: MethodFacts;
  /** The method's annotations, with those that they are composed of or derived from. */
  own: Resolved[];
  /** The same for its class, the class's bases and the enclosing classes, nearest first. */
  inherited: Resolved[];
  /** The same for its class and the class's bases alone. */
  ofClass: Resolved[];
  /** Names of all bases, also of those outside the scan. */
  bases: string[];
}

/** What the test frameworks of one language make of annotations. */
export interface Dialect {
  /** The type names under which an annotation may be declared. */
  typeNames(name: string): string[];
  /** The annotations that `annotation`, declared by `type`, stands for. */
  standsFor(type: TypeFacts, annotation: Annotation): Annotation[];
  isMarker(annotation: Resolved): boolean;
  isTestByConvention(method: MethodInContext): boolean;
  describe(method: MethodInContext): Declared;
}

export function linkAnnotated(dialect: Dialect, { files, markers }: LinkContext): Linker {
  const hierarchy = new Hierarchy(files);
  const missing = new Set<string>();

  const findType = (name: string, from: string): TypeFacts | undefined => {
    const type = hierarchy.find(name, from);
    if (!type) missing.add(name);
    return type;
  };

  const evaluate = (constant: Constant, from: string, depth = 0): string =>
    constant
      .map((piece) => {
        if (typeof piece === 'string') return piece;
        const [name = '', owner] = piece.reference.split('.').reverse();
        const owners = owner ? hierarchy.lineage(findType(owner, from)?.fqcn ?? '') : hierarchy.surroundings(from);
        const type = owners.find(({ constants }) => constants && Object.hasOwn(constants, name));
        const value = type?.constants?.[name];
        return type && value && depth < 8 ? evaluate(value, type.fqcn, depth + 1) : name;
      })
      .join('');

  const expand = (annotations: Annotation[], from: string, seen: TypeFacts[] = []): Resolved[] =>
    annotations.flatMap((annotation) => {
      const { name, qualified } = annotation;
      const type = qualified
        ? dialect.typeNames(qualified).flatMap((fqcn) => hierarchy.parts(fqcn))[0]
        : dialect
            .typeNames(name)
            .map((typeName) => findType(typeName, from))
            .find(Boolean);
      if (qualified && !type) missing.add(name);
      const args: Resolved['args'] = {};
      for (const [key, values] of Object.entries(annotation.args ?? {}))
        args[key] = values.map((value) => evaluate(value, from));
      const self: Resolved = { name, qualified, isLocal: type !== undefined, args };
      if (!type || seen.includes(type)) return [self];
      return [self, ...expand(dialect.standsFor(type, annotation), from, [...seen, type])];
    });

  const annotationsOf = memoize((type: TypeFacts) => expand(type.annotations, type.fqcn));
  // Most methods of a class have the same few annotations.
  const expandBare = memoize((from: string) =>
    memoize((name: string) => memoize((qualified: string | undefined) => expand([{ name, qualified }], from))),
  );
  const ownOf = (annotations: Annotation[], from: string): Resolved[] => {
    const own: Resolved[] = [];
    for (const each of annotations)
      own.push(...(each.args ? expand([each], from) : expandBare(from)(each.name)(each.qualified)));
    return own;
  };
  const contextOf = memoize((fqcn: string) => {
    const lineage = hierarchy.lineage(fqcn);
    const bases = lineage.flatMap((type) => type.bases);
    for (const base of bases) findType(base, fqcn);
    return {
      inherited: hierarchy.surroundings(fqcn).flatMap(annotationsOf),
      ofClass: lineage.flatMap(annotationsOf),
      bases,
    };
  });

  const chosen = markers?.map((marker) => marker.replace(/^[@[]|(Attribute)?\]?$/g, ''));
  const isMarker = (annotation: Resolved): boolean =>
    chosen
      ? chosen.includes(annotation.name) || chosen.includes(annotation.qualified ?? '')
      : dialect.isMarker(annotation);

  const declare = memoize((test: TestFacts): Declared | undefined => {
    const method = test.declaration as MethodFacts;
    const { inherited, ofClass, bases } = contextOf(test.fqcn);
    const inContext = { test, method, own: ownOf(method.annotations, test.fqcn), inherited, ofClass, bases };
    const isTest = inContext.own.some(isMarker) || (!chosen && dialect.isTestByConvention(inContext));
    return isTest ? dialect.describe(inContext) : undefined;
  });

  return {
    declare: (_, test) => declare(test),
    wanted() {
      for (const file of files) for (const test of file.tests) declare(test);
      const usedBy = new Map<string, string[]>();
      const wanted: string[] = [];
      // A subclass with no member of its own still runs the tests that it inherits.
      const owners = new Set(files.flatMap(({ tests }) => tests.map(({ fqcn }) => fqcn)));
      const hasTests = memoize((name: string) =>
        hierarchy.named(name).some(({ fqcn }) => hierarchy.lineage(fqcn).some((type) => owners.has(type.fqcn))),
      );
      for (const { file, skimmed } of files) {
        if (skimmed?.declares.some((name) => missing.has(name)) || skimmed?.bases?.some(hasTests)) wanted.push(file);
        for (const name of skimmed?.mentions ?? []) append(usedBy, name, file);
      }
      // A file may show no sign of tests but an annotation that another file derives from a marker.
      for (const [name, users] of usedBy) {
        const isDeclared = dialect.typeNames(name).some((typeName) => hierarchy.find(typeName, ''));
        if (isDeclared && expand([{ name }], '').some(isMarker)) wanted.push(...users);
      }
      return unique(wanted);
    },
  };
}

export function firstValue(annotations: Resolved[], name: RegExp, key: string): string | undefined {
  return annotations.find((annotation) => name.test(annotation.name) && annotation.args[key])?.args[key]?.[0];
}
