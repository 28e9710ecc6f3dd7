import { join } from 'node:path';
import { manualClassifier } from '../classify/choose.ts';
import type { ManualFolders } from '../classify/classifier.ts';
import type { Project } from '../config/project.ts';
import { selectFromPaths } from '../inventory/selection.ts';
import type { Atlas } from '../model/atlas.ts';
import type { RunResults } from '../results/join.ts';
import { UsageError } from '../support/errors.ts';
import { writeWhole } from '../support/files.ts';
import type { Log } from '../support/terminal.ts';
import { oneLine } from '../support/text.ts';
import { runScan, type ScanRequest } from './scan.ts';

/** Results files that exist already. */
async function handedOver({ root, cwd, options }: Project): Promise<RunResults> {
  if (!options.results) return {};
  const { findResultFiles, readResults } = await import('../results/read.ts');
  return { named: await readResults(root, findResultFiles(options.results, cwd)) };
}

/** A scan of the project's paths. Unless `results` are given, they are the files that the options name. */
export async function scanPaths(
  project: Project,
  purpose: ScanRequest['purpose'],
  log: Log,
  given: Partial<Pick<ScanRequest, 'classifier' | 'experiment' | 'guards' | 'results' | 'selection' | 'budget'>> = {},
): Promise<Atlas> {
  const { root, paths, options } = project;
  const results = given.results ?? Promise.resolve(await handedOver(project));
  const seconds = options.ai?.budgetSec;
  const budget = seconds === undefined ? new AbortController().signal : AbortSignal.timeout(Math.ceil(seconds * 1000));
  const coverage = options.emitCoverage ? await coverageWriter(project, log) : undefined;
  const atlas = await runScan({
    project,
    purpose,
    budget,
    ...given,
    selection: given.selection ?? selectFromPaths(root, paths, options),
    results,
    log,
  });
  coverage?.(atlas);
  return atlas;
}

/** The mapping is read at once, so that a broken one is refused before the scan. */
async function coverageWriter({ cwd, options }: Project, log: Log): Promise<(atlas: Atlas) => void> {
  if (!options.coverageMapping)
    throw new UsageError(
      'The option -emit-coverage needs -coverage-mapping FILE. Name your mapping from tags to controls.',
    );
  const { readMapping, renderCoverage } = await import('../controls/coverage.ts');
  const mapping = readMapping(options.coverageMapping);
  const path = options.coverageFile ?? join(cwd, 'controls-coverage.json');
  return (atlas) => {
    writeWhole(path, [renderCoverage(atlas, mapping, options.minConfidence)]);
    log.info(oneLine(`Wrote ${path}. It goes by tags; only the report's matrix says what is verified.`));
  };
}

/** What the source and people's decisions say, with no model, results or gate. */
export function scanOffline(project: Project, log: Log): Promise<Atlas> {
  const plain = {
    ai: undefined,
    results: undefined,
    baseline: undefined,
    failOn: undefined,
    emitCoverage: false,
    mutations: undefined,
    noSource: true,
  };
  return scanPaths({ ...project, options: { ...project.options, ...plain } }, 'report', log, { guards: 'none' });
}

/** `-manual-prepare`, given `prepared`; else `-manual-consume`. */
export function scanManually(
  project: Project,
  folders: ManualFolders,
  log: Log,
  prepared?: (path: string) => void,
): Promise<Atlas> {
  return scanPaths(project, 'rows', log, { classifier: manualClassifier(project, folders, log, prepared) });
}
