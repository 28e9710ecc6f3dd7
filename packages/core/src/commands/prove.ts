/** `methodatlas prove`: watches a run in which every guard is switchable, then lets each refusal through and sees who notices. */
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Project } from '../config/project.ts';
import type { Options } from '../config/schema.ts';
import { guardRows } from '../evidence/survey.ts';
import { selectFromPaths } from '../inventory/selection.ts';
import { languageOf } from '../languages/index.ts';
import type { Atlas } from '../model/atlas.ts';
import type { Launch } from '../model/journal.ts';
import { testFilesAround } from '../pipeline/left-out.ts';
import { scanOffline, scanPaths } from '../pipeline/scan-paths.ts';
import { surveyProject } from '../pipeline/survey.ts';
import { circumstancesOf } from '../prove/circumstances.ts';
import { experimentsOf } from '../prove/conclusions.ts';
import { type Narrowing, wantedGuards } from '../prove/narrowing.ts';
import { EarlierProof, type Observations, observationsOf, type SeenTrial, trialKey } from '../prove/observations.ts';
import { Progress } from '../prove/progress.ts';
import { record, type RecordRequest } from '../prove/record.ts';
import { Scheduler } from '../prove/schedule.ts';
import { suitesOf } from '../prove/suites.ts';
import type { Numbered } from '../prove/switches.ts';
import { TrialRunner } from '../prove/trial-process.ts';
import { begin, endOfWatch } from '../run/watch.ts';
import { shownCommand } from '../runners/command-line.ts';
import { ownCommand } from '../runners/own-command.ts';
import { groupBy, unique } from '../support/collections.ts';
import { timestamp } from '../support/environment.ts';
import { UsageError } from '../support/errors.ts';
import { ancestors, isWithin, projectPath, shownPath } from '../support/paths.ts';
import { ProjectFiles } from '../support/project-files.ts';
import type { Log } from '../support/terminal.ts';
import { isNamedAsTest } from '../support/test-code.ts';
import { oneLine, plural } from '../support/text.ts';
import { writeReport } from './report.ts';
import { removeEarlierReports, supervised, widenedByRun } from './run.ts';

export interface ProveRequest extends Narrowing {
  command: string[];
  budgetSec?: number;
}

const WARNING =
  'Tests will then run again with guards switched off, against whatever databases and services they use. Requests that should be refused will go through.';

function commandFor(
  { cwd, paths, root }: Project,
  guards: readonly Numbered[],
  sources: readonly string[],
): Pick<RecordRequest, 'command' | 'cwd'> {
  const byCount = (files: readonly string[]): ReturnType<typeof languageOf>[] =>
    [...groupBy(files, languageOf)].sort(([, a], [, b]) => b.length - a.length).map(([language]) => language);
  const [path = cwd] = paths;
  const isHere = (file: string): boolean => isWithin(projectPath(root, path), file);
  const tested = byCount(sources.filter((file) => isHere(file) && isNamedAsTest(file)));
  const languages = [
    ...byCount(guards.map(({ file }) => file).filter(isHere)).filter((each) => tested.includes(each)),
    ...tested,
  ];
  for (const folder of ancestors(path).filter(
    (each) => isWithin('.', projectPath(root, each)) && statSync(each).isDirectory(),
  )) {
    const command = ownCommand(folder, languages);
    if (command) return { command, cwd: folder };
  }
  throw new UsageError('No test command is recognised here. Name it: methodatlas prove -- COMMAND');
}

async function observe(
  request: RecordRequest,
  wanted: number[],
  budgetSec: number | undefined,
  earlier: EarlierProof,
): Promise<Observations> {
  const { project, command, guards, supervisor, log } = request;
  const known = earlier.read();
  const isWanted = new Set(wanted);
  const isSettled = ({ outcome }: SeenTrial): boolean => outcome !== undefined && outcome.is !== 'unknown';
  const circumstances = (): string | undefined =>
    project.cacheFolder && circumstancesOf(project, request.beginning.files);
  const isWhole =
    known?.watched.exitCode === 0 && known.isFinished && wanted.every((guard) => known.wanted.includes(guard));
  if (isWhole && known.circumstances === circumstances()) {
    log.info(
      'MethodAtlas: nothing has changed since the last proof, so its results are used, with its date. -no-cache runs them again.',
    );
    return { ...known, wanted, trials: known.trials.filter(({ guard }) => isWanted.has(guard)) };
  }

  log.info(
    `MethodAtlas: recording ${plural(guards.length, 'guard')} in "${shownCommand(command, project.root, request.cwd)}". ${WARNING}`,
  );
  const began = timestamp();
  const recording = await record(request);
  const { journal, folder, wholeMs, launch, watched } = recording;
  const launchOf = (id: string): Launch =>
    JSON.parse(readFileSync(join(folder, `launch-${id}.json`), 'utf8')) as Launch;
  const suites = watched.results.staleBecause
    ? []
    : suitesOf(journal, (guard) => isWanted.has(guard), { wholeMs, launchOf, whole: launch });
  const outcomes = new Map(
    known?.trials.filter(isSettled).map(({ guard, isShared, tests, outcome }) => [
      trialKey(
        guard,
        isShared,
        tests.map((at) => known.tests[at]),
      ),
      outcome,
    ]),
  );
  for (const trial of suites.flatMap(({ trials }) => trials))
    trial.outcome = outcomes.get(trialKey(trial.guard, trial.isShared, trial.tests));

  const budget =
    budgetSec === undefined ? new AbortController().signal : AbortSignal.timeout(Math.ceil(budgetSec * 1000));
  const progress = new Progress(log);
  const scheduler = new Scheduler(new TrialRunner(supervisor, folder, budget, progress.advance), progress.plan);
  const refusals = suites.flatMap(({ trials }) => trials);
  if (refusals.length > 0)
    log.info(
      `MethodAtlas: ${plural(unique(refusals.map(({ guard }) => guard)).length, 'guard')} refused, in ${plural(unique(refusals.flatMap(({ tests }) => tests)).length, 'test')}. Each refusal is now let through.`,
    );
  let isFinished = false;
  const seen = (): Observations => ({
    ...observationsOf(recording, suites, wanted, project.root),
    isFinished,
    timestamp: began,
  });
  try {
    await scheduler.tryAll(suites);
    isFinished = !budget.aborted;
  } finally {
    log.progress('');
    // Trials load the tree as it then is.
    const { staleBecause } = await endOfWatch(project, request.beginning, Infinity);
    if (staleBecause) watched.results.staleBecause ??= staleBecause;
    earlier.write({ ...seen(), circumstances: circumstances() });
  }
  return seen();
}

/** The answer to `-guard`, which the summary of the whole report would bury. */
function statesOf(atlas: Atlas, ids: ReadonlySet<string | undefined>, root: string): string {
  const lines = guardRows(atlas)
    .filter(({ id }) => ids.has(id))
    .map(
      ({ file, line, state, cause }) =>
        `  ${oneLine(shownPath(root, file))}:${line} is ${state}${cause ? `: ${cause}` : ''}`,
    );
  return ['Only these guards were tried. For a whole report, run prove without -guard.', ...lines].join('\n');
}

export async function prove(project: Project, request: ProveRequest, typed: Options, log: Log): Promise<number> {
  const { root, paths, options, cacheFolder } = project;
  const beginning = await begin(project);
  const selection = selectFromPaths(root, paths, options);
  const sources = selection.around();
  const { survey } = await surveyProject(project, { sources, keepsSpots: true }, log);
  const guards = survey.guards.map((guard, number) => ({ ...guard, number }));
  const wanted = await wantedGuards(project, guards, sources, request, () => scanOffline(project, log));
  const { command, cwd } =
    request.command.length > 0 ? { command: request.command, cwd: project.cwd } : commandFor(project, guards, sources);
  const earlier = new EarlierProof(
    cacheFolder,
    root,
    cwd,
    beginning.digest,
    command,
    guards.map(({ id }) => id),
    options.results,
  );

  return supervised(log, async (supervisor) => {
    removeEarlierReports(project);
    const observations = await observe(
      { project, command, cwd, guards, sources, beginning, supervisor, log },
      wanted,
      request.budgetSec,
      earlier,
    );
    const { watched } = observations;
    const widened = widenedByRun(project, watched, selection) ?? { project, selection };
    const testFiles = await testFilesAround(project, widened.selection, log);
    const atlas = await scanPaths(widened.project, 'report', log, {
      selection: widened.selection,
      results: Promise.resolve(watched.results),
      experiment: ({ entries, files }, resolver) => {
        const listed = new Set([...files, ...entries.map(({ test }) => test.file), ...observations.otherFiles]);
        const unlisted = testFiles.filter((file) => !listed.has(file));
        return experimentsOf(observations, {
          guards,
          entryPoints: survey.entryPoints,
          entries,
          resolver,
          project: new ProjectFiles(root),
          sources,
          unlisted,
        });
      },
    });
    supervisor.throwIfInterrupted();
    atlas.provenance.timestamp = observations.timestamp ?? atlas.provenance.timestamp;
    const limits = [
      !observations.isFinished && 'The time budget ended the proof. What was not tried is unknown.',
      request.control && `The proof kept to the control ${request.control}.`,
      request.since && `The proof kept to what changed since ${request.since}.`,
      request.guardIds && `The proof kept to ${plural(wanted.length, 'guard')}.`,
    ];
    atlas.provenance.caveats.push(...limits.filter((each) => typeof each === 'string'));
    const gate = await writeReport(atlas, project, typed, log);
    if (request.guardIds) log.info(statesOf(atlas, new Set(wanted.map((number) => guards[number]?.id)), root));
    return watched.exitCode || gate;
  });
}
