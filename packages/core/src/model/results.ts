import type { NamedReference, TitledReference } from './reference.ts';
import type { TestCase } from './test-case.ts';

export type ExecutionStatus = 'passed' | 'failed' | 'flaky' | 'skipped' | 'todo';

export interface Execution {
  /** The name that the runner gave it, with the subclass's name for an inherited test. */
  name: string;
  status: ExecutionStatus;
  /** The results file, or the test file for a result from inside a run. */
  file: string;
  /** The runner called it passed because its checks failed, as the test announces. It counts as skipped. */
  wasExpectedToFail?: true;
  /** It stands for so many passed rows of one test, which are not listed singly. */
  count?: number;
}

/** A result from inside a run. Its `file` is absolute. */
export interface TitledResult extends TitledReference {
  /** `filtered` means that the runner was told to leave it out. */
  status: ExecutionStatus | 'filtered';
  /** The runner passes it when its checks fail. */
  expectsFailure?: boolean;
}

/** A result in a results file. */
export interface NamedResult extends NamedReference, Pick<TitledResult, 'expectsFailure'>, Pick<Execution, 'count'> {
  /** `unknown` is an outcome that the format does not define. */
  status: ExecutionStatus | 'unknown';
  /** It is a suite: one that may be a test with subtests, or one without any result. */
  isGroup?: boolean;
  /** It started, and the run ended before it did. */
  isUnfinished?: true;
}

/** Why the run was not meant to include a test, or all of its cases. */
export type LeftOut = 'filter' | 'shard';

export type RunOutcome =
  /** `expected` is the least number of cases that a whole run has, where that is more than one. */
  | { kind: 'matched'; executions: Execution[]; expected?: number; leftOut?: LeftOut }
  | { kind: 'ambiguous' }
  /** Its only results are of other code. */
  | { kind: 'stale' }
  | { kind: 'not-run'; leftOut?: LeftOut }
  | { kind: 'no-results' };

export type Status = ExecutionStatus | 'not-run' | 'unknown';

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
  const [first, second] = [`${a.file}\n${a.name}\n${a.status}`, `${b.file}\n${b.name}\n${b.status}`];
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
