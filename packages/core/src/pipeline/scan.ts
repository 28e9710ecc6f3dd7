import { basename } from 'node:path';
import { chooseClassifier } from '../classify/choose.ts';
import type { Classifier } from '../classify/classifier.ts';
import type { Project } from '../config/project.ts';
import { withoutMessages } from '../evidence/experiment.ts';
import { withoutGuardText } from '../evidence/survey.ts';
import { withExcerpts, withGuardExcerpts } from '../inventory/excerpts.ts';
import { listAround } from '../inventory/files.ts';
import { type Inventory, takeInventory, withoutUncollected } from '../inventory/inventory.ts';
import type { Selection } from '../inventory/selection.ts';
import { WorkTree } from '../inventory/work-tree.ts';
import { type Atlas, type Entry, type Evidence, REPORT_FORMAT } from '../model/atlas.ts';
import type { Experiment } from '../model/experiment.ts';
import type { Resolver } from '../model/reference.ts';
import type { TestCase } from '../model/test-case.ts';
import { stalenessTest } from '../results/freshness.ts';
import { joinResults, type RunResults } from '../results/join.ts';
import { createResolver } from '../results/resolver.ts';
import { joinedWithoutSecrets } from '../results/secrets.ts';
import { VERSION } from '../support/build-info.ts';
import { once } from '../support/collections.ts';
import { timestamp } from '../support/environment.ts';
import { UsageError } from '../support/errors.ts';
import { ProjectFiles } from '../support/project-files.ts';
import { secretRemover } from '../support/secrets.ts';
import { enterStage } from '../support/stages.ts';
import type { Log } from '../support/terminal.ts';
import { compareText } from '../support/text.ts';
import { conclude, type Setting } from './conclude.ts';
import { readDecisions } from './decisions.ts';
import { reachOfScan, scopeOf } from './scope.ts';
import { withThreads } from './threads.ts';

export interface ScanRequest {
  project: Project;
  selection: Selection;
  /** `rows` is the scanner; `run` is a report from inside a test run, which a model must not break. */
  purpose: 'rows' | 'report' | 'run';
  /** Awaited only after classification, so that a test run can go on meanwhile. */
  results: Promise<RunResults>;
  /** In place of the one that the options choose. */
  classifier?: Classifier;
  /** In place of what the purpose and the options say of the guards. */
  guards?: 'none' | 'with-text';
  /** What `prove` has found, once the tests have their ids. */
  experiment?: (evidence: Evidence, resolver: Resolver) => Experiment[];
  /** Aborts when the model's time is up. */
  budget: AbortSignal;
  log: Log;
}

export async function runScan(request: ScanRequest): Promise<Atlas> {
  const { root, options } = request.project;
  const isReport = request.purpose !== 'rows';
  const { evidence, decisions, reach, unread, uncollected } = await gather(request);
  enterStage('rules and controls');
  const showsSource = !options.noSource && (isReport || options.failOn);
  return conclude(evidence, {
    decisions,
    resolver: createResolver(evidence.entries.map(({ test }) => test)),
    reach,
    failOn: options.failOn,
    unread: once(() => [...unread(), ...uncollected]),
    complete: showsSource ? (entries) => withExcerpts(root, entries, isReport) : undefined,
  });
}

/** It holds none of the files' facts, so that their memory is free for the rules. */
interface Gathered extends Pick<Inventory, 'unread' | 'uncollected'>, Pick<Setting, 'decisions' | 'reach'> {
  evidence: Evidence;
}

/** The stages before those of `conclude`, in order: discover, checks, classify, join. */
async function gather({
  project,
  selection,
  purpose,
  results,
  classifier: given,
  experiment,
  guards,
  budget,
  log,
}: ScanRequest): Promise<Gathered> {
  const { root, options, cacheFolder } = project;
  const isReport = purpose !== 'rows';
  const started = timestamp();
  enterStage('reading decisions');
  const decisions = await readDecisions(project, isReport, log);
  const classifier = given ?? chooseClassifier(project, isReport, log);
  const opening = isReport || options.results ? WorkTree.open(root, selection.around) : undefined;
  const [index, count] = options.shard?.split('/').map(Number) ?? [];
  const shard = index && count ? { index, count } : undefined;

  const settings = {
    testMarkers: options.testMarkers,
    properties: options.properties,
    assertions: options.assertions,
    decisiveCalls: options.decisiveCalls,
    judgesTrees: classifier.readsTrees,
  };
  const listsGuards = guards !== 'none' && (isReport || !!decisions.baseline?.survey);
  // Together, so that the other threads read production code while this one links the tests.
  const [discovered, surveyed] = await withThreads(options, (pool) =>
    Promise.all([
      takeInventory({ root, selection, settings, pool, cacheFolder }),
      listsGuards
        ? import('./survey.ts').then(({ surveyWith }) =>
            surveyWith(pool, project, { sources: selection.around(), baseline: decisions.baseline }, log),
          )
        : {},
    ]),
  );
  enterStage('writing the cache');
  discovered.cache?.saveOrWarn(log);
  enterStage('git');
  const { tests } = discovered;
  const workTree = await opening;
  const decided = decisions.inputs.map(({ file }) => file);
  // Taken before the tests end, as they may write into the tree.
  const state = isReport
    ? workTree?.state(
        [
          ...selection.files,
          ...decisions.inputs.flatMap(({ role, file }) => (role === 'baseline' || role === 'answers' ? [] : file)),
        ],
        decided,
        !!shard,
      )
    : undefined;
  const uncommitted = isReport ? workTree?.notCommitted(decisions.inputs) : undefined;

  enterStage('classifying');
  const { classifications, startFailure } = await classifier.classify(tests, budget);
  if (startFailure && purpose !== 'run') throw new UsageError(startFailure);
  if (startFailure) log.warn(startFailure);

  enterStage('waiting for results');
  const run = await results;
  enterStage('joining results');
  const resolver = createResolver(
    tests.map(({ test }) => test),
    discovered.finders,
  );
  const whyStale = stalenessTest(root, run.named?.files ?? [], workTree, decided);
  const joined = joinResults(tests, run, {
    resolver,
    isShard: (shard?.count ?? 1) > 1,
    whyStale,
    project: new ProjectFiles(root),
    around: selection.around,
    leftOutIn: (folder) => listAround(root, [folder]).filter((file) => selection.sourceRootOf(file) === undefined),
    isExcluded: (file) => selection.isExcluded(file),
  });
  const { outcomes, inFailedRun, sourceless, unmatched, diagnostics, onTrust } = joinedWithoutSecrets(
    joined,
    run.withoutSecrets ?? secretRemover([]),
    !options.noSource,
  );
  const inventory = withoutUncollected(discovered, (at) => !/^(?:not-run|no-results)$/.test(outcomes[at]?.kind ?? ''));
  const listed = new Set<TestCase>(inventory.tests.map(({ test }) => test));
  const entries = [
    ...tests
      .map(({ test }, at): Entry => ({
        test,
        classification: classifications[at] ?? { kind: 'unclassified' },
        outcome: outcomes[at] ?? { kind: 'no-results' },
        inFailedRun: inFailedRun[at] ? true : undefined,
      }))
      .filter(({ test }) => listed.has(test)),
    ...(await Promise.all(
      sourceless.map(async (row) => ({ ...row, classification: await classifier.byName(row.test) })),
    )),
  ];

  const runScope = { ...run, onTrust };
  const { name: taxonomy, tags: categories } = classifier.taxonomy;
  const evidence: Evidence = {
    formatVersion: REPORT_FORMAT,
    provenance: {
      toolVersion: VERSION,
      timestamp: started,
      project: basename(root),
      ...state,
      content: run.watched?.contentAtStart,
      taxonomy,
      categories,
      paths: selection.paths,
      shard,
      caveats: isReport && workTree?.refusal ? [workTree.refusal] : [],
    },
    scope: scopeOf(
      project,
      selection,
      runScope,
      [...decisions.inputs, ...(run.named?.inputs ?? [])],
      uncommitted && { inventory, uncommitted },
    ),
    files: inventory.wholeFiles,
    entries: entries
      .map(({ test, classification, outcome, inFailedRun: isOfFailure }: Entry): Entry => {
        const runs =
          run.names?.length && (selection.isRunnerList || outcome.kind === 'matched') ? run.names : undefined;
        return { test, classification, outcome, runs, inFailedRun: isOfFailure };
      })
      .sort((a, b) => compareText(a.test.file, b.test.file)),
    unmatched,
    diagnostics: [...inventory.diagnostics, ...diagnostics],
    overrides: [],
    ...(options.noSource && guards !== 'with-text' ? withoutGuardText(surveyed) : surveyed),
  };
  if (isReport && !options.noSource && evidence.survey)
    evidence.survey.guards = withGuardExcerpts(root, evidence.survey.guards);
  const experiments = experiment?.(evidence, resolver);
  if (experiments) evidence.experiments = options.noSource ? withoutMessages(experiments) : experiments;
  const mutated = options.mutations
    ? await (await import('./mutations.ts')).joinMutations(evidence, project, decisions)
    : evidence;
  const { unread, uncollected } = inventory;
  return {
    evidence: mutated,
    decisions,
    reach: reachOfScan(root, selection, runScope, inventory),
    unread,
    uncollected,
  };
}
