/** Writes results into the ledger, once the resolver has said whose they are. */
import { languageOf } from '../languages/index.ts';
import type { Diagnostic } from '../model/atlas.ts';
import type { DiscoveredTest } from '../model/facts.ts';
import { NO_TEST, type Resolution, type Resolver } from '../model/reference.ts';
import type { Execution, NamedResult, TitledResult } from '../model/results.ts';
import { append, groupBy, unique } from '../support/collections.ts';
import { shorten } from '../support/text.ts';
import type { Ledger } from './ledger.ts';
import type { ResultsFile } from './read.ts';

interface Resolved {
  execution: Execution;
  resolution: Resolution;
  expectsFailure?: boolean;
}

const hasPassed = ({ status }: Execution): boolean => status === 'passed' || status === 'flaky';

function asCounted(execution: Execution, expectsFailure: boolean | undefined): Execution {
  return expectsFailure && hasPassed(execution)
    ? { ...execution, status: 'skipped', wasExpectedToFail: true }
    : execution;
}

function credit(ledger: Ledger, test: DiscoveredTest, { execution, expectsFailure }: Resolved): void {
  const expectation = expectsFailure ? 'always' : test.test.expectsFailure;
  if (hasPassed(execution) && expectation === 'maybe' && expectsFailure === undefined) ledger.doubt([test], [], false);
  else
    ledger.credit(
      test,
      asCounted(execution, expectation === 'always' || (expectation === 'marked' && expectsFailure === undefined)),
    );
}

function record(ledger: Ledger, results: readonly Resolved[]): void {
  for (const [resolution, same] of groupBy(results, (result) => result.resolution)) {
    const agree =
      unique(same.map(({ execution, expectsFailure }) => `${execution.status} ${String(expectsFailure)}`)).length === 1;
    // Results that all say the same need not be told apart.
    if (resolution.kind === 'each' && agree) {
      resolution.tests.forEach((test, at) => {
        const result = same[at];
        if (result) credit(ledger, test, result);
      });
      continue;
    }
    for (const result of same) {
      const { execution } = result;
      const isPass = execution.status === 'passed' && !result.expectsFailure;
      if (resolution.kind === 'test' && resolution.hides) ledger.doubt([], resolution.hides, isPass);
      if (resolution.kind === 'test') credit(ledger, resolution.test, result);
      else if (resolution.kind === 'doubt') ledger.doubt(resolution.suspects, resolution.remote, isPass);
      else if (resolution.kind === 'each') ledger.doubt(resolution.tests, [], isPass);
      const isSettled = resolution.kind === 'test' || (resolution.kind === 'outside' && execution.status !== 'failed');
      if (!isSettled) ledger.leaveUnmatched(execution);
    }
  }
}

/** `results` name their files by project path. Returns the tests that a filter left out. */
export function recordRun(ledger: Ledger, resolver: Resolver, results: readonly TitledResult[]): Set<DiscoveredTest> {
  const filtered = new Set<Resolution>();
  for (const inRun of groupBy(results, ({ file, project }) => `${file}\n${project ?? ''}`).values()) {
    const resolutions = resolver.titled(inRun);
    const resolved = inRun.flatMap(({ status, file, titles, project, expectsFailure, message }, at): Resolved[] => {
      const resolution = resolutions[at] ?? NO_TEST;
      const name = `${project ? `[${project}] ` : ''}${titles.join(' > ')}`;
      if (status === 'filtered' && resolution.kind === 'test') ledger.noteLeftOut(resolution.test);
      if (status === 'filtered') filtered.add(resolution);
      else if (languageOf(file) || resolution.kind === 'test')
        return [{ execution: { name, status, file, message }, resolution, expectsFailure }];
      else ledger.sourceless.adoptTitled(titles, asCounted({ name, status, file }, expectsFailure));
      return [];
    });
    record(ledger, resolved);
  }
  return new Set(
    [...filtered].flatMap((each) => (each.kind === 'test' ? each.test : each.kind === 'doubt' ? each.suspects : [])),
  );
}

export function recordFile(ledger: Ledger, resolver: Resolver, file: ResultsFile): Diagnostic[] {
  const { source, format, results } = file;
  const resolutions = resolver.named({ source, format, references: results });
  const diagnostics: Diagnostic[] = [];
  const resolved: (Resolved & { result: NamedResult })[] = [];
  const containers: typeof resolved = [];
  const unfinished = new Set<DiscoveredTest>();

  results.forEach((result, at) => {
    const { className, status, count, expectsFailure, isGroup, message } = result;
    const resolution = resolutions[at] ?? NO_TEST;
    if (result.isLeftOut) {
      if (resolution.kind === 'test') ledger.noteLeftOut(resolution.test);
      return;
    }
    const name = className === result.name ? className : [className, result.name].filter(Boolean).join('.');
    const execution = status === 'unknown' ? undefined : { name, status, file: source, count, message };
    const isAdopted =
      !isGroup &&
      ledger.sourceless.adopt(result, resolution, source, execution && asCounted(execution, expectsFailure));
    if (execution) {
      const list = resolution.kind === 'container' ? containers : resolved;
      if (!isAdopted) list.push({ result, resolution, expectsFailure, execution });
      return;
    }
    if (result.isUnfinished && resolution.kind === 'test') unfinished.add(resolution.test);
    if (isGroup && resolution.kind === 'container')
      for (const test of resolution.tests.filter(
        ({ declared, test: { fqcn } }) => declared.isInherited && !fqcn.startsWith(className),
      ))
        ledger.expectFrom(test, className);
    else if (resolution.kind === 'test') ledger.doubt([resolution.test], [], false);
    else if (resolution.kind === 'doubt') ledger.doubt(resolution.suspects, isGroup ? [] : resolution.remote, false);
    else if (resolution.kind !== 'outside' && !isGroup) ledger.doubt(resolution.tests, [], false);
    if (!isGroup && !result.isUnfinished)
      diagnostics.push({
        kind: 'results',
        file: source,
        message: `The result "${shorten(name, 200)}" has an outcome that is not known here.`,
      });
  });

  const byTest = new Map<DiscoveredTest, typeof resolved>();
  for (const each of resolved) if (each.resolution.kind === 'test') append(byTest, each.resolution.test, each);
  const retried = new Set(
    [...byTest].flatMap(([test, own]) =>
      test.declared.skipsWhenRetried && format !== 'testng' ? markRetries(own) : [],
    ),
  );
  record(
    ledger,
    resolved.filter((each) => !retried.has(each)),
  );

  for (const { result, resolution, execution } of resolved) {
    if (resolution.kind !== 'test' || !resolution.starts || hasPassed(execution)) continue;
    const unstarted = resolution.starts.filter(
      (test) => !byTest.get(test)?.some((each) => each.result.name.startsWith(`${result.name}/`)),
    );
    // A subtest, or a runner of several suites, may have ended for another cause.
    if (unstarted.length < resolution.starts.length || result.name.includes('/')) ledger.doubt(unstarted, [], false);
    else for (const test of unstarted) ledger.credit(test, execution);
  }

  for (const { result, resolution, execution } of containers) {
    if (resolution.kind !== 'container' || execution.status === 'passed') continue;
    // A base class's tests may have run for another subclass.
    const ranHere = (test: DiscoveredTest): Execution[] =>
      (byTest.get(test) ?? [])
        .filter((each) => !test.declared.isInherited || each.result.className.startsWith(result.className))
        .map((each) => each.execution);
    const hasStarted = resolution.tests.some(
      (test) => unfinished.has(test) || ranHere(test).some(({ status }) => status !== 'skipped'),
    );
    const isFailure = execution.status === 'failed';
    const blocked = resolution.tests.filter((test) =>
      isFailure ? !test.test.declaredSkip : ranHere(test).length === 0,
    );
    const cutShort = /before/i.test(result.name) ? blocked.filter(({ declared }) => declared.hasRows) : [];
    if (hasStarted) ledger.doubt(cutShort, blocked, false);
    else for (const test of blocked) ledger.credit(test, execution);
    for (const test of isFailure ? blocked : []) ledger.inFailedRun.add(test);
    if (isFailure)
      diagnostics.push({
        kind: 'failure',
        file: source,
        message: `"${shorten(execution.name, 200)}" failed outside the tests themselves, as in a hook.`,
      });
  }
  if (file.failures.length > 0) for (const test of [...byTest.keys(), ...unfinished]) ledger.inFailedRun.add(test);
  return diagnostics;
}

/** Makes flaky a pass that follows skips of the same name, and returns those skips, which were failed attempts. */
function markRetries(own: readonly Resolved[]): Resolved[] {
  return [...groupBy(own, ({ execution }) => execution.name).values()].flatMap((same) => {
    const attempts = same.filter(({ execution }) => execution.status === 'skipped');
    if (attempts.length === 0 || attempts.length === same.length) return [];
    for (const { execution } of same) if (execution.status === 'passed') execution.status = 'flaky';
    return attempts;
  });
}
