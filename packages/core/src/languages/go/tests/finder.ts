/** Which test a result means that names a package's import path and `TestName/subtest`. */
import type { DiscoveredTest } from '../../../model/facts.ts';
import { type Finder, type NamedReference, NO_TEST, type Resolution, UNDECLARED } from '../../../model/reference.ts';
import { groupBy, memoize, narrow, unique } from '../../../support/collections.ts';
import { lastPart } from '../../../support/text.ts';
import { specFinder } from './spec-finder.ts';
import { folderOf, markOf, type Packages, RUNS_SPECS, RUNS_SUITE } from './suites.ts';

/** The names under which converters report a package that did not build, or failed outside its tests. */
const OF_PACKAGE = /^(?:|TestMain|Failure|\[(?:build|setup) failed\])$/;

const isSpec = ({ facts }: DiscoveredTest): boolean => facts.declaration.kind === 'call';
const isMethod = (test: DiscoveredTest): boolean => !isSpec(test) && test.facts.declaration.type !== 0;

export function goFinder(
  tests: readonly DiscoveredTest[],
  packages: Packages,
  foldersOf: (importPath: string) => string[],
): Finder['named'] {
  const inFolder = groupBy(tests, ({ test }) => folderOf(test));
  const byName = memoize((folder: string) => groupBy(inFolder.get(folder) ?? [], ({ test }) => test.method));
  const findSpecs = specFinder(tests.filter(isSpec));

  const suitesRunBy = (runner: DiscoveredTest): string[] =>
    (markOf(runner.facts, RUNS_SUITE)?.values ?? [])
      .map((name) => name.replace(/^[nN]ew(?=\p{Lu})/u, ''))
      .filter((name) => packages.declares(folderOf(runner.test), name));

  /** Of methods with one name, those that a runner's suites have. A suite's own hides that of one which it embeds. */
  const ownMethods = (runner: DiscoveredTest, named: readonly DiscoveredTest[]): DiscoveredTest[] =>
    suitesRunBy(runner).flatMap((suite) => {
      const owners = packages.embedded(folderOf(runner.test), suite);
      const own = owners.map((owner) => named.filter(({ test }) => lastPart(test.fqcn) === owner));
      return narrow(own.find((some) => some.length > 0) ?? [], ({ test }) =>
        test.fqcn.startsWith(`${runner.test.fqcn}.`),
      );
    });

  /** The suite's methods that a runner's subtest may be. */
  const methodsRun = (runner: DiscoveredTest, subtests: string[]): readonly DiscoveredTest[] => {
    const folder = folderOf(runner.test);
    const named = subtests
      .map((name) => name.replace(/#\d+$/, ''))
      .map((name) => [name, `Test${name}`].flatMap((each) => byName(folder).get(each) ?? []).filter(isMethod))
      .find((some) => some.length > 0);
    const run = ownMethods(runner, named ?? []);
    return run.length > 0 ? [...new Set(run)] : (named ?? []);
  };

  const inPackage = (folder: string, name: string): Resolution => {
    const all = inFolder.get(folder) ?? [];
    const [top = '', ...subtests] = name.split('/');
    if (OF_PACKAGE.test(name) && all.length > 0) return { kind: 'container', tests: all };
    const functions = (byName(folder).get(top) ?? []).filter((test) => !isSpec(test) && !isMethod(test));
    const [runner] = functions;
    if (!runner) return /^(?:Example|Benchmark)/.test(top) || all.length === 0 ? { kind: 'outside' } : UNDECLARED;
    // Files for different platforms, or a package and its `_test` twin, may each have a test of one name.
    if (functions.length > 1) return { kind: 'doubt', suspects: functions, remote: [] };

    const methods = methodsRun(runner, subtests);
    const [method] = methods;
    const isSuite = markOf(runner.facts, RUNS_SUITE) !== undefined || subtests[0]?.startsWith('Test') === true;
    // A function with checks of its own may merely have given a subtest that name.
    const isCertain = markOf(runner.facts, RUNS_SUITE) ?? !runner.test.checks.some(({ shows }) => shows === 'outcome');
    if (method && isSuite)
      return methods.length === 1 && isCertain
        ? { kind: 'test', test: method }
        : { kind: 'doubt', suspects: methods, remote: [] };
    // `go test` shows all of a package's specs as one test.
    const hides = markOf(runner.facts, RUNS_SPECS) && all.filter((test) => isSpec(test) || isMethod(test));
    const names = suitesRunBy(runner).length > 0 ? unique(all.filter(isMethod).map(({ test }) => test.method)) : [];
    const starts = unique(
      names.flatMap((each) => ownMethods(runner, byName(folder).get(each)?.filter(isMethod) ?? [])),
    );
    return { kind: 'test', test: runner, hides, starts };
  };

  const known = memoize((folder: string) => memoize((name: string) => inPackage(folder, name)));
  /** `test2json` names no package, so it is the one that has all of the tests. */
  const foldersWith = (references: readonly NamedReference[]): string[] => {
    const names = unique(references.map(({ name }) => name.split('/')[0] ?? '')).filter((name) =>
      /^(?:Test|Fuzz)/.test(name),
    );
    return names.length === 0
      ? []
      : [...inFolder.keys()].filter((folder) => names.every((name) => byName(folder).has(name)));
  };

  const resolve = ({ className, suites, name }: NamedReference, unnamed: string[]): Resolution => {
    const folders =
      [className, suites.at(-1) ?? ''].map(foldersOf).find((some) => some.length > 0) ?? (className ? [] : unnamed);
    const [folder] = folders;
    if (folder === undefined) return NO_TEST;
    if (folders.length === 1) return known(folder)(name);
    // Two modules bear one name, as copies of an example do.
    return {
      kind: 'doubt',
      suspects: folders.flatMap((each) => byName(each).get(name.split('/')[0] ?? '') ?? []),
      remote: [],
    };
  };

  return ({ format, references }) => {
    if (format !== 'junit' && format !== 'go-test') return references.map(() => NO_TEST);
    const ofSpecs = findSpecs(references);
    const unnamed = format === 'go-test' ? foldersWith(references.filter(({ className }) => !className)) : [];
    const parents = new Set(references.map(({ className, name }) => `${className} ${name.replace(/[^/]*$/, '')}`));
    return references.map((reference, at): Resolution => {
      const { className, name } = reference;
      const found = ofSpecs[at] ?? resolve(reference, unnamed);
      // XML does not show whether a fuzz function with no seeds was fuzzed, or passed without running its body.
      const mayBeIdle = format === 'junit' && /^Fuzz[^/]*$/.test(name) && !parents.has(`${className} ${name}/`);
      return mayBeIdle && found.kind === 'test' ? { kind: 'doubt', suspects: [found.test], remote: [] } : found;
    });
  };
}
