import { posix } from 'node:path';
import { languageOf } from '../languages/index.ts';
import type { Diagnostic, WatchedRun } from '../model/atlas.ts';
import type { DiscoveredTest } from '../model/facts.ts';
import type { Resolver } from '../model/reference.ts';
import type { Execution, RunOutcome, TitledResult } from '../model/results.ts';
import { groupBy } from '../support/collections.ts';
import { plural, shorten } from '../support/text.ts';
import { Ledger } from './ledger.ts';
import type { ReadResults, ResultsFile } from './read.ts';
import { recordFile, recordRun } from './record.ts';
import { Sourceless, type SourcelessContext, type SourcelessRow } from './sourceless.ts';

export interface RunResults {
  /** Tell this run from others that share a baseline. */
  names?: string[];
  watched?: WatchedRun;
  /** What the runner replayed, from code that nobody saw. Results files with `times` are such too. */
  replayed?: string;
  /** Makes a runner's words fit for a report. */
  withoutSecrets?: (text: string) => string;
  /** From inside a run, with files as project paths. */
  titled?: TitledResult[];
  named?: ReadResults;
  /** Files that failed outside their tests, with the first line of the error. */
  problems?: { file: string; message: string }[];
  /** What the user told the runner to leave out. */
  filters?: string[];
  /** The runner was told to list only some of its files. */
  isPartialList?: boolean;
  /** Why all of the results are of other code, if that is known. */
  staleBecause?: string;
}

export interface JoinContext extends SourcelessContext {
  resolver: Resolver;
  isShard: boolean;
  /** Says why a file's results are of other code, if they are. */
  whyStale(file: ResultsFile): string | undefined;
}

export interface Joined {
  /** One for each test. */
  outcomes: RunOutcome[];
  /** One for each test: its class, file or run failed outside the tests. */
  inFailedRun: boolean[];
  sourceless: SourcelessRow[];
  unmatched: Execution[];
  diagnostics: Diagnostic[];
  onTrust: string[];
}

export function joinResults(tests: readonly DiscoveredTest[], run: RunResults, context: JoinContext): Joined {
  const { titled, named, problems = [], filters = [] } = run;
  const ledger = new Ledger(new Sourceless(context));
  const filtered = recordRun(ledger, context.resolver, run.staleBecause ? [] : (titled ?? []));
  const byCause = groupBy(
    named?.files ?? [],
    (file) => run.staleBecause ?? file.staleBecause ?? context.whyStale(file),
  );
  const usable = byCause.get(undefined) ?? [];
  byCause.delete(undefined);
  if (run.staleBecause && !byCause.has(run.staleBecause)) byCause.set(run.staleBecause, []);
  const record = (file: ResultsFile): Diagnostic[] => [
    ...recordFile(ledger, context.resolver, file),
    ...failuresOf(file),
  ];
  const ofHooks = usable.filter(({ isFromHook }) => isFromHook);
  const fromHooks = ofHooks.flatMap(record);
  const hasHooks = ofHooks.length > 0 || titled !== undefined;
  const others = usable.filter((file) => !file.isFromHook && !(hasHooks && repeats(file, ledger, context.resolver)));
  const fresh = [...ofHooks, ...others];
  const diagnostics = [
    ...(named?.diagnostics ?? []),
    ...fromHooks,
    ...others.flatMap(record),
    ...problems.flatMap(problemFindings),
  ];

  const outcomes = tests.map((test) => ledger.outcomeOf(test));
  const sourceless = new Map(ledger.sourceless.all().map((row) => [row.test.id, row]));
  for (const [cause = '', files] of byCause) {
    const old = new Ledger(new Sourceless(context));
    if (run.staleBecause) recordRun(old, context.resolver, titled ?? []);
    for (const file of files) recordFile(old, context.resolver, file);
    // Folders keep earlier runs' files. Those do no harm where a later run has a result for every test.
    const affected = tests.flatMap((test, at) => (!outcomes[at] && old.outcomeOf(test) ? at : []));
    for (const at of affected) outcomes[at] = { kind: 'stale' };
    const lost = old.sourceless
      .all()
      .filter(({ test }) => !sourceless.has(test.id) && (test.knownFrom === 'results-and-file' || fresh.length === 0));
    for (const { test } of lost) sourceless.set(test.id, { test, outcome: { kind: 'stale' } });
    if (affected.length + lost.length > 0 || fresh.length === 0) diagnostics.push(...staleFindings(files, cause));
  }

  // While a results file is unusable or cut short, a test without a result may well have run.
  const knowsAll =
    (titled !== undefined && !run.staleBecause) ||
    (fresh.length > 0 && named?.diagnostics.length === 0 && !fresh.some((file) => file.isBrokenOff));
  const ranFiles = new Set([...(titled ?? []), ...problems].map(({ file }) => file));
  const absent = (test: DiscoveredTest): RunOutcome => {
    if (!knowsAll) return { kind: 'no-results' };
    const hasFileRun = ranFiles.has(test.test.file);
    if (filters.length > 0 && (filtered.has(test) || !hasFileRun)) return { kind: 'not-run', leftOut: 'filter' };
    return { kind: 'not-run', leftOut: context.isShard && !hasFileRun ? 'shard' : undefined };
  };
  const leftOut = filters.length > 0 ? 'filter' : context.isShard ? 'shard' : undefined;
  const failedFiles = new Set(problems.map(({ file }) => file));
  // A failure that names no test file is the whole run's.
  const testFiles = new Set([...tests.map(({ test }) => test.file), ...(titled ?? []).map(({ file }) => file)]);
  const hasRunFailed = problems.some(({ file }) => !testFiles.has(file) && !languageOf(file));
  const isOfFailure = (test: DiscoveredTest, outcome: RunOutcome | undefined): boolean =>
    ledger.inFailedRun.has(test) ||
    failedFiles.has(test.test.file) ||
    (outcome?.kind === 'matched' && (hasRunFailed || outcome.executions.some(({ file }) => failedFiles.has(file))));
  return {
    inFailedRun: tests.map((test, at) => isOfFailure(test, outcomes[at])),
    outcomes: tests.map((test, at) => {
      const outcome = outcomes[at] ?? absent(test);
      return outcome.kind === 'matched' && leftOut ? { ...outcome, leftOut } : outcome;
    }),
    sourceless: [...sourceless.values()],
    unmatched: ledger.unmatched,
    diagnostics,
    onTrust: [...fresh.flatMap(({ times, source }) => (times ? source : [])), ...(run.replayed ? [run.replayed] : [])],
  };
}

/** The runner's own file of a run that a hook saw. It may call a test passed that never ran, and hide a retry. */
function repeats({ source, format, results }: ResultsFile, ledger: Ledger, resolver: Resolver): boolean {
  const tests = resolver
    .named({ source, format, references: results })
    .flatMap((each) => (each.kind === 'test' ? each.test : []));
  return tests.length > 0 && tests.every((test) => ledger.knows(test));
}

function problemFindings({ file, message }: { file: string; message: string }): Diagnostic[] {
  if (file === '.') return [{ kind: 'failure', file, message: `The run failed outside its tests: ${message}` }];
  return [
    {
      kind: 'results',
      file,
      message: `The file failed outside its tests, so their results may not tell all: ${message}`,
    },
    { kind: 'failure', file, message: `The file failed outside its tests: ${message}` },
  ];
}

function failuresOf({ source: file, failures, isBrokenOff }: ResultsFile): Diagnostic[] {
  const gap: Diagnostic = {
    kind: 'results',
    file,
    message: 'The run was aborted, so tests without a result are unknown.',
  };
  return [
    ...failures.map((text): Diagnostic => ({
      kind: 'failure',
      file,
      message: shorten(text.split('\n')[0] ?? '', 400),
    })),
    ...(isBrokenOff ? [gap] : []),
  ];
}

/** One for each folder, as a build may write a file for each class. */
function staleFindings(files: readonly ResultsFile[], cause: string): Diagnostic[] {
  if (files.every(({ isFromHook }) => isFromHook))
    return [
      {
        kind: 'stale',
        file: '.',
        message: `The results of the run ${cause}, so their tests are unknown. Run the tests again.`,
      },
    ];
  return [...groupBy(files, ({ source }) => posix.dirname(source)).values()].map(([first, ...others]) => ({
    kind: 'stale',
    file: first?.source ?? '',
    message: `The results in ${first?.source ?? ''}${others.length > 0 ? ` and ${plural(others.length, 'file')} beside it` : ''} ${cause}, so their tests are unknown. Run the tests again.`,
  }));
}
