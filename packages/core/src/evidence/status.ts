/** What a test's executions amount to. */
import type { Execution, ExecutionStatus, RunOutcome, Status } from '../model/results.ts';
import type { TestCase } from '../model/test-case.ts';

const WORST_FIRST: ExecutionStatus[] = ['failed', 'skipped', 'flaky', 'todo', 'passed'];

/** A skip counts, unless another run had the very same row or subclass and did not skip it. */
export function countingExecutions(executions: readonly Execution[]): readonly Execution[] {
  const skips = executions.filter(({ status }) => status === 'skipped');
  if (skips.length === 0 || skips.length === executions.length) return executions;
  const skipped = new Set(skips.map(({ file, name }) => `${file}\n${name}`));
  const ran = new Set(executions.filter(({ file, name }) => !skipped.has(`${file}\n${name}`)).map(({ name }) => name));
  return executions.filter(
    ({ status, name, wasExpectedToFail }) => status !== 'skipped' || wasExpectedToFail === true || !ran.has(name),
  );
}

export function statusOf({ test, outcome }: { test: TestCase; outcome: RunOutcome }): Status {
  if (outcome.kind !== 'matched') return test.declaredSkip ?? (outcome.kind === 'not-run' ? 'not-run' : 'unknown');
  const executions = countingExecutions(outcome.executions);
  const worst = WORST_FIRST.find((status) => executions.some((execution) => execution.status === status));
  if ((worst === 'passed' || worst === 'flaky') && missingCases(outcome) > 0) return 'not-run';
  // Some runners and reports call a test without a body passed.
  return worst === 'passed' && test.declaredSkip === 'todo' && test.checks.length === 0 ? 'todo' : (worst ?? 'unknown');
}

/** Runners finish files in any order; reports must not show it. */
export function compareExecutions(a: Execution, b: Execution): number {
  const first = `${a.file}\n${a.name}\n${a.status}`;
  const second = `${b.file}\n${b.name}\n${b.status}`;
  return first < second ? -1 : first > second ? 1 : 0;
}

export function countOf(executions: readonly Execution[]): number {
  return executions.reduce((total, { count = 1 }) => total + count, 0);
}

/** The rows and subclasses that have a result. Several files may report the same one, and rows may share a name. */
export function casesOf(executions: readonly Execution[]): number {
  const inFile = new Map<string, number>();
  const byName = new Map<string, number>();
  for (const { file, name, count = 1 } of executions) {
    const key = `${file}\n${name}`;
    const here = (inFile.get(key) ?? 0) + count;
    inFile.set(key, here);
    byName.set(name, Math.max(here, byName.get(name) ?? 0));
  }
  return [...byName.values()].reduce((total, count) => total + count, 0);
}

/** How many of a test's rows and subclasses the run has left out. */
export function missingCases(outcome: RunOutcome): number {
  return outcome.kind === 'matched' && outcome.expected
    ? Math.max(0, outcome.expected - casesOf(outcome.executions))
    : 0;
}
