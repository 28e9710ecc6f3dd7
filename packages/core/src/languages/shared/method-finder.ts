/** Joins results that name a class and a method to declarations. Nothing is guessed. */
import type { DiscoveredTest, FileFacts, MethodFacts } from '../../model/facts.ts';
import type { Execution, NamedResult } from '../../model/results.ts';
import { groupBy, memoize } from '../../support/collections.ts';
import { Hierarchy } from './type-index.ts';
import type { Ledger } from '../../results/ledger.ts';
import { classNameOf, methodNameOf, sameTypes } from './result-names.ts';
import { callOf, flatten, titleMatches } from '../javascript/title-patterns.ts';

const methodOf = ({ facts }: DiscoveredTest): MethodFacts => facts.declaration as MethodFacts;
const isMarked = (test: DiscoveredTest, marker: RegExp): boolean =>
  methodOf(test).annotations.some(({ name }) => marker.test(name));

/** Tests whose executions may carry any name at all. */
const NAMES_ITSELF = /^(ParameterizedTest|RepeatedTest|TestFactory|TestTemplate|TestCaseSource|CartesianTest)$/;

export function joinNamed(
  tests: readonly DiscoveredTest[],
  files: readonly FileFacts[],
  results: readonly NamedResult[],
  ledger: Ledger,
): void {
  const hierarchy = new Hierarchy(files);
  const methods = tests.filter(({ test }) => test.language !== 'javascript');
  const byClass = groupBy(methods, ({ test }) => test.fqcn);
  const findScript = scriptFinder(tests);

  /** The tests that run as part of a class: its own, and those that it inherits and does not override. */
  const runBy = memoize((fqcn: string): DiscoveredTest[] => {
    const owners = new Set(hierarchy.lineage(fqcn).map((type) => type.fqcn));
    const ownerOf = new Map<string, string>();
    return [...owners].flatMap((owner) =>
      (byClass.get(owner) ?? []).filter((test) => {
        const signature = `${test.test.method}(${methodOf(test).parameterTypes.join()})`;
        if (!ownerOf.has(signature)) ownerOf.set(signature, owner);
        return ownerOf.get(signature) === owner;
      }),
    );
  });

  const open: { execution: Execution; result: NamedResult; suspects: DiscoveredTest[]; inClass: DiscoveredTest[] }[] =
    [];
  for (const reported of results) {
    const result = withClassSplitOff(reported);
    const inClass = runBy(classNameOf(result.className));
    const execution: Execution = {
      name: [result.className, result.name].filter(Boolean).join('.'),
      status: result.status,
      file: result.source,
    };
    const candidates = result.isWholeClass
      ? []
      : inClass.length > 0
        ? findMethod(inClass, result)
        : findScript(reported);
    const [only] = candidates;
    if (only && candidates.length === 1) ledger.credit(only, execution);
    else open.push({ execution, result, suspects: candidates, inClass });
  }

  for (const { execution, result, suspects, inClass } of open) {
    const silent = inClass.filter((test) => !ledger.hasRun(test));
    if (result.isWholeClass && result.status === 'skipped' && inClass.length > 0)
      for (const test of silent) ledger.credit(test, execution);
    else if (result.isWholeClass === true || suspects.length > 0) ledger.doubt(execution, suspects);
    else ledger.doubt(execution, [...silent, ...inClass.filter((test) => isMarked(test, NAMES_ITSELF))]);
  }
}

/** xUnit 3 repeats the class in the method's name, or gives it only there. */
function withClassSplitOff(result: NamedResult): NamedResult {
  const { className, name } = result;
  if (className && name.startsWith(`${className}.`)) return { ...result, name: name.slice(className.length + 1) };
  const qualified = className ? undefined : /^([\p{L}\d_.+]+)\.([^]+)$/u.exec(name);
  return qualified ? { ...result, className: qualified[1] ?? '', name: qualified[2] ?? '' } : result;
}

function findMethod(inClass: DiscoveredTest[], { name, isMethodName }: NamedResult): DiscoveredTest[] {
  const parsed = methodNameOf(name);
  let named = inClass.filter(({ test }) => test.method === parsed?.name);
  if (parsed && named.length > 1 && named[0]?.test.language === 'java') {
    const types = parsed.isBare ? '' : parsed.inParentheses;
    const exact = types === undefined ? [] : named.filter((test) => sameTypes(methodOf(test).parameterTypes, types));
    const count = types ? types.split(',').length : 0;
    const sameCount = types === undefined ? [] : named.filter((test) => methodOf(test).parameterTypes.length === count);
    named = [exact, sameCount, named].find((each) => each.length > 0) ?? named;
  }
  if (named.length > 0 && isMethodName) return named;

  const displayed = inClass.filter(({ aliases }) =>
    aliases.some((alias) => name === alias || name.startsWith(`${alias}(`) || name.startsWith(`${alias}[`)),
  );
  if (named.length + displayed.length > 0) return [...new Set([...named, ...displayed])];
  // JUnit's default names for repetitions and rows, which Gradle's XML gives without the method.
  const marker = /^repetition \d+ of \d+$/.test(name)
    ? /^RepeatedTest$/
    : /^\[\d+\] /.test(name)
      ? /^(ParameterizedTest|TestFactory|TestTemplate|CartesianTest)$/
      : undefined;
  return marker ? inClass.filter((test) => isMarked(test, marker)) : [];
}

/** JS runners' JUnit files give the title path as one text, and the file at best as the class. */
function scriptFinder(tests: readonly DiscoveredTest[]): (result: NamedResult) => DiscoveredTest[] {
  const paths = tests
    .filter(({ test }) => test.language === 'javascript')
    .flatMap((test) =>
      [' > ', ' ', ' › '].map((separator) => ({ test, title: flatten(callOf(test).titles, separator) })),
    );
  const byText = groupBy(paths, ({ title }) => (title.pieces ? undefined : title.text.trim()));
  return ({ className, name }) => {
    const isFile = /\.[cm]?[jt]sx?$/.test(className);
    const inFile = ({ test }: (typeof paths)[number]): boolean =>
      !isFile || `/${test.test.file}`.endsWith(`/${className.replaceAll('\\', '/')}`);
    const exact = byText.get(name.trim())?.filter(inFile) ?? [];
    // Without a file, a title that is all placeholders would match anything.
    const isTelling = ({ title }: (typeof paths)[number]): boolean =>
      isFile || (title.pieces?.join('').trim().length ?? 0) > 8;
    const found =
      exact.length > 0
        ? exact
        : (byText.get(undefined) ?? []).filter(
            (path) => inFile(path) && isTelling(path) && titleMatches(path.title, name.trim()),
          );
    return [...new Set(found.map(({ test }) => test))];
  };
}
