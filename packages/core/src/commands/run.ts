/** `methodatlas run`: runs the user's test command, watches it, and writes the report files. */
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Project } from '../config/project.ts';
import type { Options } from '../config/schema.ts';
import { selectFromPaths, type Selection } from '../inventory/selection.ts';
import { languageOf } from '../languages/index.ts';
import type { Atlas } from '../model/atlas.ts';
import { REPORT_FILES, shardFolder } from '../report/folder.ts';
import { startBudget } from '../run/budget.ts';
import { NotStarted, watchCommand, type Watched } from '../run/watch-command.ts';
import { begin } from '../run/watch.ts';
import { exitCodeFor, Interrupted, Supervisor } from '../runners/supervisor.ts';
import { unique } from '../support/collections.ts';
import { describeError } from '../support/errors.ts';
import { isWithin } from '../support/paths.ts';
import { holdBack, type Log } from '../support/terminal.ts';
import { reportFolders } from './report-folders.ts';

/** Reports of an earlier run must not pass for this one's, whatever becomes of it. */
export function removeEarlierReports(project: Project): void {
  const { shard, baseline } = project.options;
  for (const base of reportFolders(project)) {
    const folder = shard ? join(base, shardFolder(shard)) : base;
    for (const name of REPORT_FILES) if (join(folder, name) !== baseline) rmSync(join(folder, name), { force: true });
  }
}

/** Runs `work`, and gives its exit code, or that of a command which did not start or was interrupted. */
export async function supervised(log: Log, work: (supervisor: Supervisor) => Promise<number>): Promise<number> {
  const supervisor = new Supervisor();
  try {
    return await work(supervisor);
  } catch (error) {
    if (error instanceof Interrupted) {
      log.info(`\nmethodatlas: The run was ${error.message}. No report was written.`);
      // A shell stops its script only if the signal itself has ended the command.
      process.once('exit', () => process.kill(process.pid, error.signal));
      return exitCodeFor(error.signal);
    }
    if (!(error instanceof NotStarted)) throw error;
    log.info(`methodatlas: ${error.message} No report was written.`);
    return error.code;
  } finally {
    supervisor.close();
  }
}

/** Scans while the tests run. Only their end can show that a shard ran, or files whose names are not those of tests. */
async function scanBeside(project: Project, ended: Promise<Watched>, log: Log): Promise<Atlas> {
  const { root, paths, options } = project;
  const { scanPaths } = await import('../pipeline/scan-paths.ts');
  const held = holdBack(log);
  const budget = new AbortController();
  const results = ended.then((watched) => watched.results);
  const selection = selectFromPaths(root, paths, options);
  const scanning = scanPaths(project, 'run', held, { selection, results, budget: budget.signal });
  for (const pending of [results, scanning, import('./report.ts'), import('../report/files.ts')])
    pending.catch(() => undefined);
  let timer: NodeJS.Timeout | undefined;
  try {
    const watched = await ended;
    held.release();
    timer = startBudget(project, budget);
    const atlas = await scanning;
    const again = widenedByRun(project, watched, selection);
    return again
      ? await scanPaths(again.project, 'run', log, { selection: again.selection, results, budget: budget.signal })
      : atlas;
  } finally {
    clearTimeout(timer);
    budget.abort();
  }
}

/** Undefined if the scan has taken in all that ran. */
export function widenedByRun(
  project: Project,
  { shard, results }: Watched,
  selection: Selection,
): { project: Project; selection: Selection } | undefined {
  const { root, paths, options } = project;
  const isMissed = (file: string): boolean =>
    selection.sourceRootOf(file) === undefined &&
    !!languageOf(file) &&
    !selection.isExcluded(file) &&
    selection.paths.some((path) => isWithin(path, file));
  const ran = new Set(unique(results.titled?.map(({ file }) => file) ?? []).filter(isMissed));
  if (ran.size === 0 && (options.shard ?? !shard)) return undefined;
  return {
    project: { ...project, options: { shard, ...options } },
    selection: selectFromPaths(root, paths, { ...options, ran }),
  };
}

export async function run(project: Project, command: readonly string[], typed: Options, log: Log): Promise<number> {
  const beginning = await begin(project);
  return supervised(log, async (supervisor) => {
    removeEarlierReports(project);
    const { ended } = await watchCommand(project, command, supervisor, beginning);
    ended.catch(() => undefined);
    try {
      const atlas = await scanBeside(project, ended, log);
      supervisor.throwIfInterrupted();
      const gate = await (await import('./report.ts')).writeReport(atlas, project, typed, log);
      return (await ended).exitCode || gate;
    } catch (error) {
      // The tests are the user's, and go on whatever is wrong with the report.
      const { exitCode } = await ended;
      if (exitCode === 0 || error instanceof Interrupted) throw error;
      log.info(`methodatlas: No report was written. ${describeError(error)}`);
      return exitCode;
    }
  });
}
