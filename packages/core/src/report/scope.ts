import type { Atlas, WatchedRun } from '../model/atlas.ts';
import { plural, someOf } from '../support/text.ts';
import { unfollowedForms } from './guards.ts';

export const hasResults = ({ entries }: Atlas): boolean =>
  entries.some(({ outcome }) => outcome.kind !== 'no-results' && outcome.kind !== 'stale');

function watchedText({ command, exitCode, contentAtStart, contentAtEnd }: WatchedRun): string {
  const what = command === undefined ? 'from inside the runner' : `${command} (exit code ${exitCode ?? 0})`;
  const end = contentAtEnd === contentAtStart ? 'and the end' : `and ${contentAtEnd.slice(0, 12)} at the end`;
  return `${what}; the code's hash was ${contentAtStart.slice(0, 12)} at the start ${end}`;
}

function gateText({ gate: { failOn, verdict, failures }, regressions }: Atlas): string {
  if (verdict === 'off') return 'off: no finding fails this run';
  const policy = `fails on ${failOn.join(', ')}${regressions ? ', if new since the baseline' : ''}`;
  return `${verdict === 'failed' ? `failed on ${plural(failures, 'finding')}` : 'passed'} (${policy})`;
}

/** What the report covers and what it did not see, as terms with their texts. Hashes are listed apart. */
export function scopeFacts(atlas: Atlas): [term: string, text: string][] {
  const { runs, exclude, excludedFiles, filters, unread, nestedWorkTrees, ciRuns, inputs } = atlas.scope;
  const { leftOut, linkedFolders, unreadable, staleResults, uncommitted } = atlas.scope;
  const ifAny = (term: string, names: readonly string[]): [string, string][] =>
    names.length > 0 ? [[term, someOf(names, 20)]] : [];
  const files = inputs.filter(({ role }) => role === 'results').length;
  const sources = [...runs, ...(files > 0 ? [plural(files, 'results file')] : [])];
  return [
    ['Scanned paths', `${someOf(atlas.provenance.paths, 20)} (${plural(atlas.files.length, 'file')} read)`],
    ['Excluded', exclude.length > 0 ? `${plural(excludedFiles, 'source file')}, by ${exclude.join(', ')}` : 'nothing'],
    ['Filters', filters.join('; ') || 'none'],
    ...ifAny('Left out, and may hold tests', leftOut),
    ...ifAny('Not read whole', unreadable),
    ...ifAny('Links to folders, not followed', linkedFolders),
    ...ifAny('Results of other code, set aside', staleResults),
    ...ifAny('Not as in the commit', uncommitted),
    ...unfollowedForms(atlas).flatMap(([cause, places]) => ifAny(`Guards not followed: ${cause}`, places)),
    ...unread.map(({ language, files: names }): [string, string] => [
      `Not read: ${language}`,
      `${plural(names.length, 'test file')}: ${someOf(names)}`,
    ]),
    [
      'Never scanned',
      someOf(
        [
          'untracked files that .gitignore names',
          'node_modules',
          ...nestedWorkTrees.map((folder) => `the work tree ${folder}`),
        ],
        20,
      ),
    ],
    ['Results from', sources.join(', ') || (hasResults(atlas) ? 'a test run' : 'nowhere: none were given')],
    ...(atlas.scope.watched ?? []).map((run): [string, string] => ['Watched', watchedText(run)]),
    ...ifAny('Taken on trust', atlas.scope.onTrust ?? []),
    ['Baseline', atlas.regressions ? 'compared' : 'none, so a test that was removed or weakened is not seen'],
    ['Gate', gateText(atlas)],
    ['CI run', ciRuns.join(', ') || 'none'],
  ];
}

/** The gaps that a reader must not miss, for the top of a report. */
export function scopeWarnings({ scope: { excludedFiles, unread, linkedFolders }, entries }: Atlas): string[] {
  const files = unread.map(({ language, files: { length } }) => plural(length, `${language} test file`));
  const listed = entries.filter(({ test }) => test.knownFrom).length;
  const outcome =
    listed > 0 ? `Results name ${plural(listed, 'such test')}.` : 'Give their results to have their tests listed.';
  return [
    ...(excludedFiles > 0 ? [`The "exclude" option left out ${plural(excludedFiles, 'source file')}.`] : []),
    ...(linkedFolders.length > 0 ? [`Links to folders are not followed: ${someOf(linkedFolders)}.`] : []),
    ...(files.length > 0
      ? [`Not read, as MethodAtlas does not know their language: ${files.join(', ')}. ${outcome}`]
      : []),
  ];
}
