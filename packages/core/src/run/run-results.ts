/** Turns what runners said at their ends into the results of one run. */
import { sep } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import type { Project } from '../config/project.ts';
import type { RunResults } from '../results/join.ts';
import { findResultFiles, readResults, type ReadResults, type ResultsFile } from '../results/read.ts';
import { memoize, unique } from '../support/collections.ts';
import { wasWrittenSince } from '../support/files.ts';
import { projectPath, resolved } from '../support/paths.ts';
import { compareText, shorten } from '../support/text.ts';
import type { RunEnd } from './run-events.ts';

/** Runners state times in whole seconds. */
const STATED_SLACK_MS = 2000;

/** A file that came to be during the run is of the run's code, unless it says itself that it is older. */
function asSeen(file: ResultsFile, startedAt: number): ResultsFile {
  const { times, statedTime = Infinity } = file;
  // The build runs its tests again when the content differs from that of its log.
  if (file.format === 'gradle' && file.beganAt !== undefined) return { ...file, times: undefined, isFromHook: true };
  if (!times || !wasWrittenSince(times.written, startedAt)) return file;
  const isCopy = statedTime < startedAt - STATED_SLACK_MS;
  return { ...file, times: undefined, staleBecause: isCopy ? 'state a time before the run began' : undefined };
}

/** `root` is where the tests ran. Without `startedAt`, nobody saw the run begin. */
export async function resultsOf(
  { root, cwd }: Pick<Project, 'root' | 'cwd'>,
  ends: readonly (RunEnd & { read?: ResultsFile[] })[],
  startedAt: number | undefined,
  withoutSecrets: (text: string) => string,
): Promise<RunResults> {
  const pathOf = memoize((file: string) => projectPath(root, resolved(file)));
  const named: ReadResults = { files: ends.flatMap(({ read = [] }) => read), diagnostics: [], inputs: [] };
  const taken = new Set<string>();
  for (const { resultFiles = [], trx } of ends) {
    const paths = findResultFiles(resultFiles, cwd)
      .map(resolved)
      .filter((path) => !taken.has(projectPath(root, path)));
    if (paths.length === 0) continue;
    const { files, diagnostics, inputs } = await readResults(root, paths, trx);
    for (const { source } of files) taken.add(source);
    named.files.push(...(startedAt === undefined ? files : files.map((file) => asSeen(file, startedAt))));
    named.diagnostics.push(...diagnostics);
    named.inputs.push(...inputs);
  }
  const hasTitled = ends.some(({ results }) => results);
  return {
    titled: hasTitled
      ? ends.flatMap(({ results = [] }) => results).map((each) => ({ ...each, file: pathOf(each.file) }))
      : undefined,
    named,
    filters: unique([...ends, ...named.files].flatMap(({ filters = [] }) => filters)).map(withoutSecrets),
    isPartialList: ends.some(({ isPartialList }) => isPartialList),
    replayed: ends.find(({ replayed }) => replayed)?.replayed,
    staleBecause: ends.some(({ isStale }) => isStale)
      ? 'are left from an earlier build, as this one did not run the tests'
      : undefined,
    withoutSecrets,
    problems: ends
      .flatMap(({ problems = [] }) => problems)
      .map(({ file, message }) => {
        const [first = ''] = stripVTControlCharacters(withoutSecrets(message))
          .replaceAll(`${root}${sep}`, '')
          .trim()
          .split('\n');
        return { file: pathOf(file), message: shorten(first, 200) };
      })
      .sort((a, b) => compareText(a.file + a.message, b.file + b.message)),
  };
}

/** When the first of the hooks' files says that tests began. */
export const firstBeginning = (runs: readonly { beganAt?: number }[]): number =>
  runs.reduce((first, { beganAt = Infinity }) => Math.min(first, beganAt), Infinity);
