import type { Project } from '../config/project.ts';
import { selectFromPaths } from '../inventory/selection.ts';
import type { Atlas } from '../model/atlas.ts';
import type { RunResults } from '../results/join.ts';
import { runScan } from './scan.ts';
import type { Log } from '../support/terminal.ts';

/** A scan outside a test run: the results, if any, are files that exist already. */
export async function scanPaths(project: Project, purpose: 'rows' | 'report', log: Log): Promise<Atlas> {
  const { root, cwd, paths, options } = project;
  const results: RunResults = {};
  if (options.results) {
    const { findResultFiles, readResults } = await import('../results/read.ts');
    results.named = await readResults(root, findResultFiles(options.results, cwd));
  }
  const seconds = options.ai?.budgetSec;
  const budget = seconds === undefined ? new AbortController().signal : AbortSignal.timeout(Math.ceil(seconds * 1000));
  return runScan({
    project,
    selection: selectFromPaths(root, paths, options),
    purpose,
    results: Promise.resolve(results),
    budget,
    log,
  });
}
