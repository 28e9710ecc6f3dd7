import { existsSync } from 'node:fs';
import { checkOptions, mayHaveGate } from '../config/options.ts';
import { openProject, type Project } from '../config/project.ts';
import { selectFromPaths, selectFromRunner } from '../inventory/selection.ts';
import type { Atlas } from '../model/atlas.ts';
import { passesGate, publish } from '../pipeline/publish.ts';
import { runScan, type ScanRequest } from '../pipeline/scan.ts';
import { renderAnnotations } from '../report/annotations.ts';
import type { RunResults } from '../results/join.ts';
import { describeError } from '../support/errors.ts';
import { gitWorkTree, realPath, resolved } from '../support/paths.ts';
import { secretRemover } from '../support/secrets.ts';
import { holdBack } from '../support/terminal.ts';
import { startBudget } from './budget.ts';
import type { Run, RunEnd, RunOutput, RunStart } from './run-events.ts';
import { firstBeginning, resultsOf } from './run-results.ts';
import { begin, type Beginning, beginningOf, endOfWatch } from './watch.ts';
import { describeStages } from '../support/stages.ts';

/** Starts the inventory and the classification on this thread. */
export function runHere(
  { cwd, options = {}, sources, folder, name, began }: RunStart,
  log: RunOutput,
  startedAt: number,
): Run {
  // Until the tests end, the terminal is the runner's.
  const held = holdBack(log);
  const budget = new AbortController();
  let provideResults: (results: ScanRequest['results']) => void = () => undefined;
  const results: ScanRequest['results'] = new Promise((resolve) => (provideResults = resolve));
  const opening = (async () => openProject(cwd, [], checkOptions(options, cwd), held))();
  const beginning = opening.then(async (project) =>
    began === undefined ? begin(project, startedAt) : beginningOf(began),
  );
  const scanning = opening.then(async (project): Promise<Atlas> => {
    const selection =
      typeof sources === 'function'
        ? selectFromRunner(project.root, project.cwd, (await sources()).map(resolved), project.options)
        : selectFromPaths(project.root, sources.paths.filter((path) => existsSync(path)).map(realPath), {
            ...project.options,
            language: sources.language,
            isModule: sources.language !== undefined,
          });
    return runScan({ project, selection, purpose: 'run', results, budget: budget.signal, log: held });
  });
  const loadingFormats = import('../report/files.ts');
  // Reported by `finish`; unhandled until then, they would end the thread.
  for (const pending of [beginning, scanning, results, loadingFormats]) pending.catch(() => undefined);

  return {
    async finish(end = {}) {
      held.release();
      let project: Project | undefined;
      let timer: NodeJS.Timeout | undefined;
      try {
        project = await opening;
        provideResults(
          watchedResults(project, end, await beginning).then((found) => ({ ...found, names: name ? [name] : [] })),
        );
        timer = startBudget(project, budget);
        const atlas = await scanning;
        log.info('');
        await publish(atlas, project, folder, log);
        // Standard output may hold the runner's JSON, and GitHub reads both streams.
        if (project.options.outputMode === 'github-annotations') log.write(renderAnnotations(atlas, project.options));
        if (project.options.performance) log.info(describeStages());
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

async function watchedResults(project: Project, end: RunEnd, beginning: Beginning | undefined): Promise<RunResults> {
  const resultFiles = end.resultFiles ?? (end.results ? undefined : project.options.results);
  const results = await resultsOf(project, [{ ...end, resultFiles }], beginning?.at, secretRemover(process.argv));
  if (!beginning) return results;
  const testsBeganAt = firstBeginning(results.named?.files ?? []);
  const { watched, staleBecause } = await endOfWatch(
    project,
    beginning,
    Number.isFinite(testsBeganAt) ? testsBeganAt : 0,
  );
  return { ...results, watched, staleBecause: results.staleBecause ?? staleBecause };
}
