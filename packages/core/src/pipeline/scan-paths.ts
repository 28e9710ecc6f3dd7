import { manualClassifier } from '../classify/choose.ts';
import type { Classifier, ManualFolders } from '../classify/classifier.ts';
import type { Project } from '../config/project.ts';
import { selectFromPaths } from '../inventory/selection.ts';
import type { Atlas } from '../model/atlas.ts';
import type { RunResults } from '../results/join.ts';
import { runScan } from './scan.ts';
import type { Log } from '../support/terminal.ts';

/** A scan outside a test run: the results, if any, are files that exist already. */
export async function scanPaths(
  project: Project,
  purpose: 'rows' | 'report',
  log: Log,
  classifier?: Classifier,
): Promise<Atlas> {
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
    classifier,
    budget,
    log,
  });
}

/** What the source and people's decisions say, with no model, results or gate. */
export function scanOffline(project: Project, log: Log): Promise<Atlas> {
  const plain = { ai: undefined, results: undefined, baseline: undefined, failOn: undefined, noSource: true };
  return scanPaths({ ...project, options: { ...project.options, ...plain } }, 'report', log);
}

/** `-manual-prepare`, given `prepared`; else `-manual-consume`. */
export function scanManually(
  project: Project,
  folders: ManualFolders,
  log: Log,
  prepared?: (path: string) => void,
): Promise<Atlas> {
  return scanPaths(project, 'rows', log, manualClassifier(project, folders, log, prepared));
}
