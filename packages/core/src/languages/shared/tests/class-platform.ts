/** Linking for languages whose tests are methods of classes. */
import { posix } from 'node:path';
import type { FileFacts, TestFacts } from '../../../model/facts.ts';
import { NO_TEST } from '../../../model/reference.ts';
import type { TestCase } from '../../../model/test-case.ts';
import { memoize, once } from '../../../support/collections.ts';
import { stemOf } from '../../../support/paths.ts';
import { isTestCode } from '../../../support/test-code.ts';
import { lastPart } from '../../../support/text.ts';
import { isCapitalised } from '../../../syntax/scope.ts';
import type { LinkContext, Linker, Platform } from '../../language.ts';
import { classHelpers, TOP_LEVEL } from './class-helpers.ts';
import { ClassSpecs } from './class-specs.ts';
import type { Dialect } from './dialect.ts';
import { methodFinder } from './method-finder.ts';
import { inheritance, TestClasses } from './test-classes.ts';
import { simpleName } from './type-index.ts';

export const nameOfMethod = ({ fqcn, method }: Pick<TestCase, 'fqcn' | 'method'>): string =>
  `${lastPart(fqcn)}.${method}`;

/** A file is usually named for the class that it declares, or for the one around that. */
export function mayDeclareByName(file: string, fqcn: string): boolean {
  const stem = stemOf(file);
  return isCapitalised(stem) && fqcn.split(/[.$+]/).includes(stem);
}

function isProduction({ file, tests }: FileFacts): boolean {
  const isMarked = ({ declaration }: TestFacts): boolean =>
    declaration.kind !== 'method' || declaration.annotations.some(({ name }) => name !== 'Override');
  return !isTestCode(file) && (/(?:^|\/)src\/main\//.test(file) || !tests.some(isMarked));
}

export function classPlatform(dialect: Dialect): Platform {
  return {
    readsAllFiles: true,
    link: (context) => linkClasses(dialect, context),
    // Production code may declare a test's annotation or constant, but none of its checks.
    asWanted: (facts) => (isProduction(facts) ? { ...facts, helpers: [], problem: undefined } : facts),
  };
}

function linkClasses(dialect: Dialect, context: LinkContext): Linker {
  const classes = new TestClasses(dialect, context);
  const specs = once(() => new ClassSpecs(dialect, classes, context.files));
  const helpers = once(() => classHelpers(dialect, classes.types, context.files));
  return {
    wanted: (of) => wantedFiles(dialect, classes, context, of),
    declare(file, test) {
      if (test.declaration.kind === 'call') return specs().declare(test.declaration);
      const method = classes.methodsIn(file).get(test);
      const declared = method && classes.describe(method);
      if (!declared) return undefined;
      const declaredSkip = classes.isDisabled(method) ? 'skipped' : undefined;
      const heirs = classes.heirsOf(method);
      const off = heirs.filter((heir) => classes.isDisabledIn(method, heir));
      return { ...declared, declaredSkip, isInherited: heirs.length > 0, ...inheritance(heirs, off) };
    },
    findHelpers: (call, file, type) => helpers()(call, file, type),
    finder: (tests) => ({
      named: methodFinder(dialect, classes, tests, context, specs().finder(tests)),
      titled: (references) => references.map(() => NO_TEST),
    }),
  };
}

function wantedFiles(dialect: Dialect, classes: TestClasses, context: LinkContext, of: readonly FileFacts[]): string[] {
  const { files } = context;
  const { types } = classes;
  for (const file of of) for (const method of classes.methodsIn(file).values()) classes.lookUpNamesOf(method);
  // A subclass with no member of its own still runs the tests that it inherits.
  const hasTests = memoize((name: string) =>
    types.withName(name).some((type) => types.possibleLineage(type).some((each) => classes.hasMethods(each))),
  );
  // A file may show no sign of tests but an annotation that another file derives from a marker.
  const isMarker = memoize((name: string) =>
    dialect.typeNames(name).some((typeName) => types.withName(typeName).some((type) => classes.marksTests(type))),
  );
  const mayHoldTests = new Set(
    files.filter(({ skimmed }) => skimmed?.bases?.some(hasTests) === true || skimmed?.mentions.some(isMarker)),
  );
  // A helper's namesake that checks nothing may be the one that is called.
  const owners = new Set<string>();
  for (const { tests, helpers, imports } of of) {
    for (const { calls } of [...tests, ...helpers]) for (const { owner } of calls) if (owner) owners.add(owner);
    for (const owner of imports?.statics ?? []) owners.add(owner);
  }
  const called = new Set([...owners].map(simpleName));
  for (const name of called) if (types.withName(name).length > 0) types.asked.add(name);
  // Test fixtures and other modules lie outside the scanned paths. A file there is known by its name alone.
  const mentioned = new Set(
    of.flatMap(({ file, skimmed }) =>
      skimmed && isTestCode(file)
        ? [...skimmed.mentions, ...(skimmed.bases ?? [])].flatMap((name) => dialect.typeNames(name))
        : [],
    ),
  );
  // Any file in a package's folder may hold its top-level functions.
  const packages = [...owners].flatMap((owner) =>
    owner.endsWith(`.${TOP_LEVEL}`) ? `/${owner.slice(0, -TOP_LEVEL.length).replaceAll('.', '/')}` : [],
  );
  const isInCalledPackage = (file: string): boolean =>
    dialect.mayHoldFunctions?.(file) === true && packages.some((folder) => `${posix.dirname(file)}/`.endsWith(folder));
  const outside = context.unread().filter((file) => {
    const name = stemOf(file);
    return (
      types.asked.has(name) ||
      mentioned.has(name) ||
      (isTestCode(file) && (called.has(name) || isInCalledPackage(file)))
    );
  });
  const inside = files.filter(
    (facts) => mayHoldTests.has(facts) || facts.skimmed?.declares.some((name) => types.asked.has(name)),
  );
  return [...inside.map(({ file }) => file), ...outside];
}
