/** Which spec a result in Ginkgo's own JUnit report means: `[It] Login when locked refuses [label]`. */
import type { DiscoveredTest, Title } from '../../../model/facts.ts';
import { type NamedReference, NO_TEST, type Resolution } from '../../../model/reference.ts';
import { best, groupBy, memoize, narrow, unique } from '../../../support/collections.ts';
import { flatten, TitleIndex } from '../../shared/tests/title-patterns.ts';
import { folderOf } from './suites.ts';

const ANYTHING: Title = { text: '', pieces: ['', ''] };
const NODE = /^\[(It|(?:Synchronized|Report)?(?:Before|After)Suite|DeferCleanup[^\]]*)\] ?([^]*)$/;

/** Some releases put "when" before the title of a `When`. */
const withoutWhen = (text: string): string => text.replace(/\bwhen /g, '');

/** A table's entries add their own titles, and a function's callers the containers around it. */
function reportedTitles({ facts: { declaration } }: DiscoveredTest): Title[] {
  if (declaration.kind !== 'call') return [];
  const { titles, hasTable, detached } = declaration;
  const own = titles
    .filter(({ text }) => text !== '')
    .map(({ text, pieces }): Title => ({ text: withoutWhen(text), pieces: pieces?.map(withoutWhen) }));
  const paths = [
    own,
    ...(hasTable
      ? [
          ...own.map((_, at) => own.toSpliced(at + 1, 0, ANYTHING)),
          own.flatMap((title, at) => (at > 0 ? [ANYTHING, title] : title)),
        ]
      : []),
  ];
  return [...paths, ...(detached ? paths.map((path) => [ANYTHING, ...path]) : [])].map((path) => flatten(path, ' '));
}

const isOnce = ({ declared }: DiscoveredTest): boolean => !declared.hasRows;

export function specFinder(
  specs: readonly DiscoveredTest[],
): (references: readonly NamedReference[]) => (Resolution | undefined)[] {
  const inFolder = groupBy(specs, ({ test }) => folderOf(test));
  const indexOf = memoize((folder: string) => new TitleIndex(inFolder.get(folder) ?? [], reportedTitles));
  /** The report gives the package's folder as the machine that ran it spelled that. */
  const foldersAt = memoize((written: string | undefined): string[] => {
    const path = `/${written?.replaceAll('\\', '/') ?? ''}`;
    const all = [...inFolder.keys()];
    if (written === undefined) return all;
    const ending = best(all, (folder) => (path.endsWith(`/${folder}`) ? folder.length : 0));
    return ending.length > 0 ? ending : all.filter((folder) => folder === '.');
  });

  const meaning = ({ name, file }: NamedReference): Resolution | readonly DiscoveredTest[] | undefined => {
    const [, node, text = ''] = NODE.exec(name) ?? [];
    if (!node) return undefined;
    const folders = foldersAt(file);
    const all = (): DiscoveredTest[] => folders.flatMap((folder) => inFolder.get(folder) ?? []);
    if (node !== 'It') return folders.length === 1 ? { kind: 'container', tests: all() } : { kind: 'outside' };
    const spellings = unique([text, text.replace(/ \[[^\]]*\]$/, '')].map(withoutWhen));
    const found = spellings.map((each) => folders.flatMap((folder) => indexOf(folder).find(each))).flat();
    if (found.length === 0) return NO_TEST;
    // A title that is written out whole is taken before a pattern, and a longer pattern before a shorter one.
    const fixed = (test: DiscoveredTest): number =>
      (reportedTitles(test)[0]?.pieces?.join('') ?? reportedTitles(test)[0]?.text ?? '').length + 1;
    return best(
      narrow(unique(found), (test) => isOnce(test) && !reportedTitles(test)[0]?.pieces),
      fixed,
    );
  };

  return (references) => {
    const meanings = references.map(meaning);
    const keyOf = (tests: readonly DiscoveredTest[]): string => tests.map(({ test }) => test.id).join();
    const alike = groupBy(
      meanings.flatMap((each) => (each && !('kind' in each) ? [each] : [])),
      keyOf,
    );
    const resolve = memoize((key: string): Resolution => {
      const same = alike.get(key) ?? [];
      const [tests = []] = same;
      const [test] = tests;
      if (test && tests.length === 1) return { kind: 'test', test };
      return same.length === tests.length && tests.every(isOnce)
        ? { kind: 'each', tests }
        : { kind: 'doubt', suspects: tests, remote: [] };
    });
    return meanings.map((each) => (!each || 'kind' in each ? each : resolve(keyOf(each))));
  };
}
