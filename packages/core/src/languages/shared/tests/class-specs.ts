/** Tests that a class declares by calls, as a Kotest spec does, and the results that name them. */
import type { CallFacts, Declared, DiscoveredTest, FileFacts, Title } from '../../../model/facts.ts';
import type { NamedReference, Resolution } from '../../../model/reference.ts';
import { groupBy, memoize, narrow, once, unique } from '../../../support/collections.ts';
import type { FoundClasses } from './class-finder.ts';
import type { Dialect } from './dialect.ts';
import { inheritance, type TestClasses } from './test-classes.ts';
import { flatten, isTelling, pathMatches, titleMatches } from './title-patterns.ts';
import { simpleName, type Type } from './type-index.ts';

/** Words that a style puts before or after a title, and the number of a repeated one. */
const AFFIX =
  /^(?:\(\d+\) )?(?:(?:Given|When|Then|And|Describe|It|Context|Feature|Scenario|Expect|Test): |should |context )?| (?:should|when)$/g;

interface Spec {
  test: DiscoveredTest;
  call: CallFacts;
  /** As runners write them. */
  titles: Title[];
}

const tidy = (text: string): string => text.replace(/\s+/g, ' ');

function asReported({ text, pieces }: Title): Title {
  const withoutMark = (first: string): string => first.replace(/^(?:!|f:)?\s*/, '');
  const all = (pieces ?? [text]).map((piece, at) => tidy(at === 0 ? withoutMark(piece) : piece));
  all.push((all.pop() ?? '').trimEnd());
  return pieces ? { text, pieces: all } : { text: all.join('') };
}

export class ClassSpecs {
  private readonly owners = new Map<CallFacts, Type>();

  constructor(
    private readonly dialect: Dialect,
    private readonly classes: TestClasses,
    files: readonly FileFacts[],
  ) {
    for (const file of files)
      for (const { declaration } of file.tests) {
        const facts = declaration.kind === 'call' && file.types[declaration.type ?? -1];
        if (facts) this.owners.set(declaration, classes.types.typeOf({ facts, file }));
      }
  }

  declare(call: CallFacts): Declared | undefined {
    const { types } = this.classes;
    const owner = this.owners.get(call);
    if (!owner) return undefined;
    const bases = types.lineage(owner).flatMap(({ facts }) => facts.bases.map(simpleName));
    const spec = this.dialect.describeSpec?.(this.classes.annotationsOf(owner), bases);
    if (!spec || !(spec.isSpec || call.detached)) return undefined;
    const heirs = call.detached ? [] : this.classes.subclassesOf(owner);
    const off = heirs.filter((heir) => this.dialect.describeSpec?.(this.classes.annotationsOf(heir), bases).isDisabled);
    return {
      ...inheritance(heirs, off),
      tags: unique([...call.tags, ...spec.tags]),
      declaredSkip: spec.isDisabled ? 'skipped' : call.skip,
      expectations: [],
      hasRows: call.hasTable ?? call.isIrregular ?? call.detached,
      isInherited: owner.facts.isAbstract,
    };
  }

  /** Answers for one class's results, where they are about its specs. */
  finder(
    tests: readonly DiscoveredTest[],
  ): (found: FoundClasses, references: readonly NamedReference[]) => (Resolution | undefined)[] {
    const specs = tests.flatMap((test): Spec[] => {
      const call = test.facts.declaration;
      return call.kind === 'call' ? [{ test, call, titles: call.titles.map(asReported) }] : [];
    });
    const byOwner = groupBy(specs, ({ call }) => this.owners.get(call));
    const shared = specs.filter(({ call }) => call.detached);
    return (found, references) => {
      const lineage = found.types.flatMap((type) => this.classes.types.lineage(type));
      const bases = lineage.flatMap(({ facts }) => facts.bases.map(simpleName));
      if (!this.dialect.describeSpec?.([], bases).isSpec) return [];
      const own = lineage.flatMap((type) => byOwner.get(type) ?? []);
      const isCertain = found.types.length === 1 && !found.mayBeUnread && !found.isElsewhere;
      const hasMethods = lineage.some((type) => this.classes.runBy(type).size > 0);
      return own.length === 0 && hasMethods ? [] : resolveSpecs(own, shared, references, isCertain);
    };
  }
}

function resolveSpecs(
  own: Spec[],
  shared: Spec[],
  references: readonly NamedReference[],
  isCertain: boolean,
): Resolution[] {
  const testsOf = (specs: readonly Spec[]): DiscoveredTest[] => specs.map(({ test }) => test);
  const all = once(() => unique([...own, ...shared]));
  const isRegular = ({ call }: Spec): boolean => !(call.hasTable ?? call.isIrregular ?? call.detached);

  const meaning = ({
    name,
    suites,
    className,
    hasAllSuites,
  }: NamedReference): { specs: readonly Spec[]; isSuite?: true } => {
    const spellings = (title: string): string[] => [tidy(title).trim(), tidy(title).trim().replace(AFFIX, '')];
    const paths = [name.split('/'), name.split(' -- ')].filter((path) => path.length > 1);
    const isNamed = (titles: readonly Title[]): boolean => {
      const last = titles.at(-1);
      if (!last || !isTelling(last, 1)) return false;
      return (
        spellings(name).some((each) => titleMatches(last, each)) ||
        (paths.length > 0 && titleMatches(flatten(titles, '/'), tidy(name))) ||
        paths.some((path) =>
          [0, 1].some((at) =>
            pathMatches(
              titles,
              path.map((part) => spellings(part)[at] ?? ''),
              true,
            ),
          ),
        )
      );
    };
    // Some files give the suites around a test, or the nearest one in place of the class.
    const around = [...suites, className].flatMap(spellings);
    const isUnder = ({ titles }: Spec): boolean =>
      titles.slice(0, -1).every((title) => around.some((each) => titleMatches(title, each)));
    const nearest = (specs: readonly Spec[]): readonly Spec[] => {
      const under = specs.filter(isUnder);
      const depth = Math.max(...under.map(({ titles }) => titles.length));
      const isTold = hasAllSuites === true || suites.some((suite) => !suite.includes('.') || suite.includes(' '));
      return isTold && under.length > 0 ? under.filter(({ titles }) => titles.length === depth) : specs;
    };

    const named = narrow(
      all().filter(({ titles }) => isNamed(titles)),
      (spec) => own.includes(spec),
    );
    if (named.length > 0) return { specs: narrow(nearest(named), ({ titles }) => !titles.at(-1)?.pieces) };
    const below = own.filter(({ titles }) => titles.some((_, at) => at > 0 && isNamed(titles.slice(0, at))));
    if (below.length > 0) return { specs: below, isSuite: true };
    const unnamed = own.filter(({ titles }) => titles.slice(-1).some((last) => !isTelling(last, 1)));
    const byPath = unnamed.filter(({ titles }) => titles.length > 1 && titleMatches(flatten(titles, '/'), tidy(name)));
    return { specs: byPath.length > 0 ? byPath : nearest(unnamed) };
  };

  const meanings = references.map((reference) => {
    const isOfClass = /^(?:initializationError|executionError|Before Spec Error|After Spec Error)$/.test(
      reference.name,
    );
    const found = isOfClass ? { specs: own, isSuite: true } : reference.name ? meaning(reference) : { specs: own };
    return { ...found, key: `${String(found.isSuite)} ${found.specs.map(({ test }) => test.test.id).join()}` };
  });
  const alike = groupBy(meanings, ({ key }) => key);
  const resolve = memoize((key: string): Resolution => {
    const same = alike.get(key) ?? [];
    const { specs = [], isSuite } = same[0] ?? {};
    const tests = testsOf(specs);
    const [test] = testsOf(specs);
    // It may be a suite whose title is computed, and which failed or was skipped before its tests.
    const inUnnamed = own.filter(({ titles }) => titles.slice(0, -1).some((title) => !isTelling(title, 1)));
    if (!test) return { kind: 'doubt', suspects: testsOf(inUnnamed), remote: testsOf(own) };
    if (!isCertain) return { kind: 'doubt', suspects: tests, remote: [] };
    if (isSuite) return { kind: 'container', tests };
    if (specs.length === 1) return { kind: 'test', test };
    return specs.every(isRegular) && same.length === specs.length
      ? { kind: 'each', tests }
      : { kind: 'doubt', suspects: tests, remote: [] };
  });
  return meanings.map(({ key }) => resolve(key));
}
