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
}

export type RunOutcome =
  | { kind: 'matched'; executions: Execution[] }
  | { kind: 'ambiguous' }
  /** Its only results are of other code. */
  | { kind: 'stale' }
  /** `leftOut` says why the run was not meant to include it. */
  | { kind: 'not-run'; leftOut?: 'filter' | 'shard' }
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
