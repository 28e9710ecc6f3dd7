import type { NamedReference, TitledReference } from './reference.ts';

export type ExecutionStatus = 'passed' | 'failed' | 'flaky' | 'skipped' | 'todo';

export interface Execution {
  /** The name that the runner gave it, with the subclass's name for an inherited test. */
  name: string;
  status: ExecutionStatus;
  /** The results file, or the test file for a result from inside a run. */
  file: string;
  /** The runner called it passed because its checks failed, as the test announces. It counts as skipped. */
  wasExpectedToFail?: true;
  /** The first line of its failure, where the runner gives one. */
  message?: string;
  /** It stands for so many passed rows of one test, which are not listed singly. */
  count?: number;
}

/** A result from inside a run. Its `file` is absolute. */
export interface TitledResult extends TitledReference, Pick<Execution, 'message'> {
  /** `filtered` means that the runner was told to leave it out. */
  status: ExecutionStatus | 'filtered';
  /** The runner passes it when its checks fail. */
  expectsFailure?: boolean;
}

/** A result in a results file. */
export interface NamedResult
  extends NamedReference, Pick<TitledResult, 'expectsFailure'>, Pick<Execution, 'count' | 'message'> {
  /** `unknown` is an outcome that the format does not define. */
  status: ExecutionStatus | 'unknown';
  /** It is a suite: one that may be a test with subtests, or one without any result. */
  isGroup?: boolean;
  /** The runner knew of it and did not run it. Its status says nothing. */
  isLeftOut?: true;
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
