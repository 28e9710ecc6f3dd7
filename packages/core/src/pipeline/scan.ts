import { basename } from 'node:path';
import type { Project } from '../config/project.ts';
import { takeInventory } from '../inventory/inventory.ts';
import type { Selection } from '../inventory/selection.ts';
import type { Atlas, Diagnostic, Evidence } from '../model/atlas.ts';
import { chooseClassifier } from '../classify/choose.ts';
import { conclude, override, readDecisions } from './decisions.ts';
import { withExcerpts } from '../inventory/excerpts.ts';
import { readRevision, timestamp } from '../support/git.ts';
import { joinResults, type RunResults } from '../results/join.ts';
import { VERSION } from '../support/build-info.ts';
import { UsageError } from '../support/errors.ts';
import type { Log } from '../support/terminal.ts';

export interface ScanRequest {
  project: Project;
  selection: Selection;
  /** `rows` is the scanner; `run` is a report from inside a test run, which a model must not break. */
  purpose: 'rows' | 'report' | 'run';
  /** Awaited only after classification, so that a test run can go on meanwhile. */
  results: Promise<RunResults & { problems?: Diagnostic[] }>;
  /** Aborts when the model's time is up. */
  budget: AbortSignal;
  log: Log;
}

/** The stages in order: discover, checks, classify, override, join, rules. */
export async function runScan({ project, selection, purpose, results, budget, log }: ScanRequest): Promise<Atlas> {
  const { root, options, cacheFolder } = project;
  const isReport = purpose !== 'rows';
  const started = timestamp();
  const decisions = await readDecisions(project, isReport);
  const classifier = chooseClassifier(project, isReport, log);
  const revision = isReport ? readRevision(root) : undefined;

  const settings = { testMarkers: options.testMarkers, assertions: options.assertions };
  const inventory = await takeInventory({ root, selection, settings, cacheFolder, workers: options.workers, log });

  const { classifications, startFailure } = await classifier.classify(inventory.tests, budget);
  if (startFailure && purpose !== 'run') throw new UsageError(startFailure);
  if (startFailure) log.warn(startFailure);

  const run = await results;
  const joined = joinResults(root, inventory.tests, inventory.files, run);

  const [index, count] = options.shard?.split('/').map(Number) ?? [];
  const inputs = [...selection.files, decisions.overrides?.file ?? ''];
  let evidence: Evidence = {
    formatVersion: 1,
    provenance: {
      toolVersion: VERSION,
      timestamp: started,
      project: basename(root),
      ...(await revision)?.(inputs),
      taxonomy: classifier.taxonomy.name,
      categories: classifier.taxonomy.tags,
      paths: selection.paths,
      shard: index && count ? { index, count } : undefined,
      caveats: [],
    },
    files: inventory.wholeFiles,
    entries: inventory.tests.map(({ test }, at) => ({
      test,
      classification: classifications[at] ?? { kind: 'unclassified' },
      outcome: joined.outcomes[at] ?? { kind: 'no-results' },
    })),
    unmatched: joined.unmatched,
    diagnostics: [...inventory.diagnostics, ...joined.diagnostics, ...(run.problems ?? [])],
    overrides: [],
  };
  evidence = override(root, evidence, decisions.overrides);
  if (!options.noSource && (isReport || options.failOn)) evidence.entries = withExcerpts(root, evidence.entries);
  return conclude(root, evidence, decisions);
}
