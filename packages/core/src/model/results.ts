import type { TestCase } from './test-case.ts';

export type ExecutionStatus = 'passed' | 'failed' | 'flaky' | 'skipped' | 'todo';

export interface Execution {
  /** The name that the runner gave it, with the subclass's name for an inherited test. */
  name: string;
  status: ExecutionStatus;
  /** The test file for JS, else the results file. */
  file: string;
}

/** A result of a JS runner. */
export interface TitledResult {
  /** Absolute. */
  file: string;
  /** Suite titles, then the test's. */
  titles: string[];
  line?: number;
  project?: string;
  /** `filtered` means that the runner was told to leave it out. */
  status: ExecutionStatus | 'filtered';
}

/** A result of a JVM or .NET runner, or any result in a JUnit XML or TRX file. */
export interface NamedResult {
  /** The results file, relative to the project root. */
  source: string;
  className: string;
  name: string;
  /** `name` is the method's own name, not possibly a display name. */
  isMethodName?: boolean;
  /** The result stands for the whole class: it was skipped, or could not start. */
  isWholeClass?: boolean;
  status: ExecutionStatus;
}

export type RunOutcome =
  { kind: 'matched'; executions: Execution[] } | { kind: 'ambiguous' } | { kind: 'not-run' } | { kind: 'no-results' };

export type Status = ExecutionStatus | 'not-run' | 'unknown';

const WORST_FIRST: ExecutionStatus[] = ['failed', 'flaky', 'passed', 'skipped', 'todo'];

export function statusOf({ test, outcome }: { test: TestCase; outcome: RunOutcome }): Status {
  // Some runners and reports call a test without a body passed.
  if (
    test.declaredSkip === 'todo' &&
    test.checks.length === 0 &&
    outcome.kind === 'matched' &&
    outcome.executions.every(({ status }) => status === 'passed')
  )
    return 'todo';
  if (outcome.kind === 'matched')
    return (
      WORST_FIRST.find((status) => outcome.executions.some((execution) => execution.status === status)) ?? 'unknown'
    );
  return test.declaredSkip ?? (outcome.kind === 'not-run' ? 'not-run' : 'unknown');
}

/** Runners finish files in any order; reports must not show it. */
export function compareExecutions(a: Execution, b: Execution): number {
  const [first, second] = [`${a.file}\n${a.name}\n${a.status}`, `${b.file}\n${b.name}\n${b.status}`];
  return first < second ? -1 : first > second ? 1 : 0;
}
