/** What a scan was meant to see, and what it did not. */
import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import type { Project } from '../config/project.ts';
import type { Reach } from '../gate/comparison.ts';
import type { Inventory } from '../inventory/inventory.ts';
import type { Selection } from '../inventory/selection.ts';
import { languageOf, LANGUAGES, supportOf, unreadLanguageOf } from '../languages/index.ts';
import type { Evidence, Input, Scope } from '../model/atlas.ts';
import type { Baseline } from '../model/baseline.ts';
import type { Language } from '../model/languages.ts';
import type { RunResults } from '../results/join.ts';
import { groupBy, memoize, unique } from '../support/collections.ts';
import { ciRun } from '../support/environment.ts';
import { excluder } from '../support/globs.ts';
import { ancestors, isWithin } from '../support/paths.ts';
import { isNamedAsTest, mayHoldTests } from '../support/test-code.ts';
import { compareText } from '../support/text.ts';

type RunScope = Pick<RunResults, 'names' | 'filters' | 'isPartialList' | 'watched'> & Pick<Scope, 'onTrust'>;

const namesOnPlatform = (language: Language): string[] =>
  Object.values(LANGUAGES).flatMap(({ name, platform }) => (platform === LANGUAGES[language].platform ? name : []));

/** The files that may hold tests and gave no rows. A folder of which nothing was read stands for all of them in it. */
function leftOutOf(selection: Selection, { wholeFiles, tests, diagnostics, uncollected }: Inventory): string[] {
  const read = new Set([
    ...wholeFiles,
    ...tests.map(({ test }) => test.file),
    ...diagnostics.map(({ file }) => file),
    ...selection.unseen.foreign,
  ]);
  const touched = new Set(unique([...read].map((file) => posix.dirname(file))).flatMap(ancestors));
  // A runner lists no helpers or fixtures, and that leaves out no test.
  const looksLikeTests = selection.isRunnerList ? isNamedAsTest : mayHoldTests;
  const files = selection.around().filter((file) => {
    if (read.has(file) || !looksLikeTests(file)) return false;
    const language = languageOf(file);
    return !language || LANGUAGES[language].isCandidate(file);
  });
  const outermost = (file: string): string =>
    ancestors(file).findLast((path) => path !== '.' && !touched.has(path)) ?? file;
  return unique([...files, ...uncollected].map(outermost)).sort(compareText);
}

export function scopeOf(
  { options, unrecorded = [] }: Project,
  selection: Selection,
  run: RunScope,
  inputs: Input[],
  seen: { inventory: Inventory; uncommitted: string[] } | undefined,
): Scope {
  const { excluded, foreign, nested, linked } = selection.unseen;
  const flags = (flag: string, values: readonly (string | number)[] = []): string[] =>
    values.map((value) => `-${flag} ${value}`);
  const unread = groupBy(
    foreign.filter((file) => selection.isRunnerList || mayHoldTests(file)).sort(compareText),
    (file) => unreadLanguageOf(file) ?? 'other',
  );
  return {
    runs: run.names ?? [],
    watched: run.watched ? [run.watched] : [],
    onTrust: run.onTrust,
    exclude: options.exclude ?? [],
    excludedFiles: excluded.length,
    filters: [
      ...flags('file-suffix', options.fileSuffixes),
      ...flags('test-marker', options.testMarkers),
      ...(options.securityOnly ? ['-security-only (CSV and SARIF)'] : []),
      ...(options.minConfidence ? [`-min-confidence ${options.minConfidence} (CSV and SARIF)`] : []),
      ...(selection.language ? [`only ${namesOnPlatform(selection.language).join(' and ')}`] : []),
      ...(selection.isRunnerList ? [`only the files that ${run.names?.[0] ?? 'the runner'} lists`] : []),
      ...(run.filters ?? []),
    ],
    unread: [...unread]
      .map(([language, files]) => ({ language, files }))
      .sort((a, b) => compareText(a.language, b.language)),
    nestedWorkTrees: nested.toSorted(compareText),
    leftOut: seen ? leftOutOf(selection, seen.inventory) : [],
    linkedFolders: linked.toSorted(compareText),
    unreadable: [],
    staleResults: [],
    uncommitted: [...(seen?.uncommitted ?? []), ...unrecorded],
    ciRuns: ciRun(),
    inputs,
  };
}

const deletionTest = (root: string): Reach['isDeleted'] => memoize((file: string) => !existsSync(join(root, file)));

/** Several runs may share a baseline, as for unit and browser tests. Each answers for what it had there. */
export function reachOfScan(
  root: string,
  selection: Selection,
  { names = [], isPartialList }: RunScope,
  { diagnostics, uncollected }: Pick<Inventory, 'diagnostics' | 'uncollected'>,
): Reach {
  const { paths, language, isRunnerList, unseen } = selection;
  const [run] = names;
  const damaged = new Set(diagnostics.map(({ file }) => file));
  return {
    isDeleted: deletionTest(root),
    isWhole: paths.includes('.') && !language,
    covers: (test) =>
      paths.some((path) => isWithin(path, test.file)) &&
      (!language || !!test.knownFrom || LANGUAGES[language].platform === supportOf(test)?.platform),
    isExcluded: (file) => selection.isExcluded(file),
    whyUnread({ file, runs }) {
      if (selection.isExcluded(file)) return 'an "exclude" option names its file';
      if (damaged.has(file)) return 'its file could not be read whole';
      if (uncollected.includes(file)) return "the test runner's configuration passes its file by";
      if (isRunnerList)
        return run && !isPartialList && runs.includes(run) ? `${run} no longer lists its file` : undefined;
      if (unseen.nested.some((folder) => isWithin(folder, file))) return 'its file is in another work tree';
      return 'git ignores its file, or the "fileSuffixes" option leaves it out';
    },
    shouldRun: ({ runs, knownFrom }) =>
      (isRunnerList && !knownFrom) || !run || runs.length === 0 || runs.some((each) => names.includes(each)),
  };
}

/** A merge is the whole picture, so it answers for all of the baseline. */
export function reachOfMerge(root: string, parts: readonly Evidence[], baseline: Baseline | undefined): Reach {
  const isExcluded = excluder(parts.flatMap(({ scope }) => scope.exclude));
  const knowsRuns = baseline?.tests.some(({ runs }) => runs.length > 0);
  const lists = parts.filter(({ entries }) => entries.length > 0 && entries.every(({ runs }) => runs));
  return {
    isDeleted: deletionTest(root),
    isWhole: parts.some(({ provenance, scope }) => provenance.paths.includes('.') && scope.leftOut.length === 0),
    covers: () => true,
    isExcluded,
    whyUnread({ file, language, runs, ran }) {
      // A scan also finds files that the runner has never listed, such as examples.
      const wasNeverListed =
        knowsRuns &&
        !ran &&
        runs.length === 0 &&
        !isExcluded(file) &&
        lists.some(
          ({ provenance, entries }) =>
            entries[0]?.test.language === language && provenance.paths.some((path) => isWithin(path, file)),
        );
      return wasNeverListed ? undefined : 'none of the merged reports has read its file';
    },
    shouldRun: () => true,
    expectsResults: parts.some(({ entries }) => entries.some(({ outcome }) => outcome.kind === 'matched')),
  };
}
