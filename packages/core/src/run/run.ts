import { existsSync } from 'node:fs';
import { sep } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { checkOptions, mayHaveGate } from '../config/options.ts';
import { openProject, type Project } from '../config/project.ts';
import { selectFromPaths, selectFromRunner } from '../inventory/selection.ts';
import type { Atlas } from '../model/atlas.ts';
import { passesGate, publish } from '../pipeline/publish.ts';
import { runScan, type ScanRequest } from '../pipeline/scan.ts';
import { renderAnnotations } from '../report/annotations.ts';
import { memoize } from '../support/collections.ts';
import { describeError } from '../support/errors.ts';
import { gitWorkTree, projectPath, realPath } from '../support/paths.ts';
import { holdBack } from '../support/terminal.ts';
import { compareText, shorten } from '../support/text.ts';
import type { Run, RunEnd, RunOutput, RunStart } from './run-events.ts';

const USUAL_BUDGET_SECONDS = 60;

/** Starts the inventory and the classification on this thread. */
export function runHere({ cwd, options = {}, sources, folder, name }: RunStart, log: RunOutput): Run {
  // Until the tests end, the terminal is the runner's.
  const held = holdBack(log);
  const budget = new AbortController();
  let provideResults: (results: ScanRequest['results']) => void = () => undefined;
  const results: ScanRequest['results'] = new Promise((resolve) => (provideResults = resolve));
  const opening = (async () => openProject(cwd, [], checkOptions(options, cwd), held))();
  const scanning = opening.then(async (project): Promise<Atlas> => {
    const selection =
      typeof sources === 'function'
        ? selectFromRunner(project.root, project.cwd, (await sources()).map(resolved), project.options)
        : selectFromPaths(project.root, sources.paths.filter((path) => existsSync(path)).map(realPath), {
            ...project.options,
            language: sources.language,
            isModule: sources.language !== undefined,
          });
    return runScan({ project, selection, purpose: 'run', runName: name, results, budget: budget.signal, log: held });
  });
  const loadingFormats = import('../report/files.ts');
  // Reported by `finish`; unhandled until then, they would end the thread.
  for (const pending of [scanning, results, loadingFormats]) pending.catch(() => undefined);

  return {
    async finish(end = {}) {
      held.release();
      let project: Project | undefined;
      let timer: NodeJS.Timeout | undefined;
      try {
        project = await opening;
        provideResults(resultsOf(project, end));
        timer = setTimeout(
          () => {
            budget.abort();
          },
          (project.options.ai?.budgetSec ?? USUAL_BUDGET_SECONDS) * 1000,
        );
        const atlas = await scanning;
        log.info('');
        await publish(atlas, project, folder, log);
        // Standard output may hold the runner's JSON, and GitHub reads both streams.
        if (project.options.outputMode === 'github-annotations') log.write(renderAnnotations(atlas, project.options));
        return passesGate(atlas, project, log);
      } catch (error) {
        const isGated = project
          ? (project.options.failOn?.length ?? 0) > 0
          : await mayHaveGate(gitWorkTree(cwd) ?? cwd, options);
        log.info(
          `\nMethodAtlas wrote no report: ${describeError(error)}\n${isGated ? `The run fails, as failOn ${project ? 'is' : 'may be'} set.` : 'The test results stand.'}`,
        );
        return !isGated;
      } finally {
        clearTimeout(timer);
      }
    },
  };
}

/** A test file may be gone by the time it is looked at. */
const resolved = (path: string): string => (existsSync(path) ? realPath(path) : path);

async function resultsOf(
  { root, cwd, options }: Project,
  {
    results,
    problems = [],
    resultFiles = results ? undefined : options.results,
    trx,
    filters = [],
    isPartialList,
    isStale,
  }: RunEnd,
): ScanRequest['results'] {
  const pathOf = memoize((file: string) => projectPath(root, resolved(file)));
  const reader = resultFiles && (await import('../results/read.ts'));
  const named = reader && (await reader.readResults(root, reader.findResultFiles(resultFiles, cwd).map(resolved), trx));
  return {
    titled: results?.map((result) => ({ ...result, file: pathOf(result.file) })),
    named,
    filters: [...filters, ...(named?.files.flatMap((file) => file.filters ?? []) ?? [])],
    isPartialList,
    staleBecause: isStale ? 'are left from an earlier build, as this one did not run the tests' : undefined,
    problems: problems
      .map(({ file, message }) => {
        const [first = ''] = stripVTControlCharacters(message).replaceAll(`${root}${sep}`, '').trim().split('\n');
        return { file: pathOf(file), message: shorten(first, 200) };
      })
      .sort((a, b) => compareText(a.file + a.message, b.file + b.message)),
  };
}
