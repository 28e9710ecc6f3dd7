/** Which test a result means that names a class and a method. Nothing is guessed. */
import type { DiscoveredTest } from '../../../model/facts.ts';
import { type Finder, type NamedReference, NO_TEST, type Resolution } from '../../../model/reference.ts';
import { groupBy, memoize, once, unique } from '../../../support/collections.ts';
import { lastPart } from '../../../support/text.ts';
import type { LinkContext } from '../../language.ts';
import { classFinder, type FoundClasses } from './class-finder.ts';
import type { Dialect } from './dialect.ts';
import { MethodTable } from './method-table.ts';
import { classNameOf, methodNameOf, withClassSplitOff } from './result-names.ts';
import type { Method, TestClasses } from './test-classes.ts';
import type { Type } from './type-index.ts';

/** The names under which runners report a class that failed outside its tests. */
const CLASS_LEVEL_NAME = /^(|initializationError|executionError|classMethod|warning)$/;

export function methodFinder(
  dialect: Dialect,
  classes: TestClasses,
  tests: readonly DiscoveredTest[],
  context: LinkContext,
  inSpecs: (found: FoundClasses, references: readonly NamedReference[]) => (Resolution | undefined)[],
): Finder['named'] {
  const { types } = classes;
  const findClasses = classFinder(dialect, classes, context);
  const rows = once(() => new Map(tests.map((test) => [test.facts, test])));
  const rowsOf = (methods: Iterable<Method>): DiscoveredTest[] =>
    unique(methods).flatMap(({ test }) => rows().get(test) ?? []);
  const tableOf = memoize((type: Type) => new MethodTable([...classes.runBy(type)], classes, dialect));
  const everywhere = once(
    () =>
      new MethodTable(
        context.files.flatMap((file) => [...classes.methodsIn(file).values()]),
        classes,
        dialect,
      ),
  );

  /** Bases that a class has only if its ambiguous names mean them. */
  const possibleBases = (type: Type): Type[] => {
    const certain = new Set(types.lineage(type));
    return types.possibleLineage(type).filter((base) => !certain.has(base));
  };

  const inClasses = (found: FoundClasses, references: readonly NamedReference[]): Resolution[] => {
    const readers = found.types.map((type) => tableOf(type).reader(references));
    const doubtful = found.types.flatMap(possibleBases).map((base) => tableOf(base).reader(references));
    const all = once(() => rowsOf(found.types.flatMap((type) => [...classes.runBy(type)])));
    const hooks = once(
      () =>
        new Set(
          found.types
            .flatMap((type) => types.lineage(type))
            .flatMap(({ parts }) => parts.flatMap(({ facts }) => facts.hooks ?? [])),
        ),
    );
    const whole = once((): Resolution => {
      const isInside = ({ test }: DiscoveredTest): boolean =>
        found.types.some(({ facts, file }) => test.file === file.file && test.fqcn.startsWith(`${facts.fqcn}.`));
      const inside = [...all(), ...tests.filter(isInside)];
      const isCertain = found.types.length === 1 && !found.mayBeUnread && !found.isElsewhere;
      return isCertain ? { kind: 'container', tests: inside } : { kind: 'doubt', suspects: [], remote: inside };
    });

    const resolve = (reference: NamedReference): Resolution => {
      const readings = readers.map((read) => read(reference));
      const methods = unique(readings.flatMap((reading) => reading.methods));
      const inherited = doubtful.flatMap((read) => read(reference).methods);
      const { name, className } = reference;
      const isSure =
        readings.some((reading) => reading.isSure) &&
        readings.every((each) => each.isSure || each.methods.length === 0);
      if (!isSure && (CLASS_LEVEL_NAME.test(name) || name === className || hooks().has(methodNameOf(name)?.name ?? '')))
        return whole();
      const suspects = rowsOf(methods.length > 0 ? methods : inherited);
      if (found.isElsewhere) return { kind: 'doubt', suspects: [], remote: suspects };
      if (!isSure) return { kind: 'doubt', suspects, remote: readings.some((each) => each.isNamed) ? [] : all() };
      // No abstract class runs. TestNG names one for what a subclass ran, also where that overrides the test.
      const overrides = found.types.some(({ facts }) => facts.isAbstract)
        ? methods.flatMap((method) => classes.overridesOf(method))
        : [];
      if (overrides.length > 0) return { kind: 'doubt', suspects: rowsOf([...methods, ...overrides]), remote: [] };
      const [test] = suspects;
      if (!test) return { kind: 'outside' };
      return methods.length === 1 && !found.mayBeUnread
        ? { kind: 'test', test }
        : { kind: 'doubt', suspects, remote: [] };
    };
    const known = new Map<string, Resolution>();
    return references.map((reference) => {
      const resolution = known.get(reference.name) ?? resolve(reference);
      known.set(reference.name, resolution);
      return resolution;
    });
  };

  /** A class may be reported without its package, or under a name that only a generator knows. */
  const inNoClass = (reference: NamedReference): Resolution => {
    const reported = classNameOf(reference.className);
    const isQualified = /^[^\s/]+\.[^\s/]+$/.test(reported);
    const methods = everywhere()
      .byName(reference.name)
      .filter(({ test }) => !isQualified || reported.endsWith(`.${test.fqcn}`) || test.fqcn.endsWith(`.${reported}`));
    const alike = methods.filter(({ test }) => lastPart(test.fqcn) === lastPart(reported));
    return methods.length > 0 ? { kind: 'doubt', suspects: rowsOf(alike), remote: rowsOf(methods) } : NO_TEST;
  };

  return (from) => {
    if (!dialect.formats.includes(from.format)) return from.references.map(() => NO_TEST);
    const references = from.references.map(withClassSplitOff);
    const resolutions = new Map<NamedReference, Resolution | undefined>();
    const classKey = ({ className, suites, file }: NamedReference): string =>
      [className, file, ...(from.format === 'gradle' ? [] : suites)].join('\n');
    for (const members of groupBy(references, classKey).values()) {
      const found = members[0] && findClasses(members[0], from);
      const resolved = found?.types.length
        ? inClasses(found, members)
        : members.map((reference): Resolution => (found?.mayBeUnread ? { kind: 'outside' } : inNoClass(reference)));
      const ofSpecs = found?.types.length ? inSpecs(found, members) : [];
      members.forEach((reference, at) => resolutions.set(reference, ofSpecs[at] ?? resolved[at]));
    }
    return references.map((reference) => resolutions.get(reference) ?? NO_TEST);
  };
}
