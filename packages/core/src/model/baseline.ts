import type { Verdict } from './classification.ts';
import type { EarlierTest } from './reference.ts';
import type { Survey } from './survey.ts';
import type { Strength } from './test-case.ts';

/** However many rows a table has, this is all that is kept of them. */
export interface RowSum {
  count: number;
  /** Of their digests. */
  sum: number;
  /** How many are the same as an earlier one. */
  repeated?: number;
}

/** What the gate knows of a test of the baseline. */
export interface BaselineTest extends EarlierTest {
  line?: number;
  /** Absent unless it was a security test. */
  verdict?: Pick<Verdict, 'origin' | 'by' | 'tags' | 'confidence'>;
  /** It had a check on an outcome. */
  hadOutcome: boolean;
  /** Absent where unknown. */
  strength?: Strength;
  /** All its real checks were under a condition. */
  isGuarded?: boolean;
  /** What its checks expected. */
  expects: string[];
  /** How many of its checks expected the same as another. */
  repeats?: number;
  /** Where its checks were known only roughly: how many there were. */
  listedChecks?: number;
  /** The rows of its tables. */
  rows?: RowSum;
  heirs?: number;
  /** How many of its rows and subclasses were executed, where it has several. */
  cases?: number;
  /** The controls that it was confirmed for. */
  controls?: string[];
  /** It was executed, and not merely skipped. */
  ran: boolean;
  /** The runs that listed it or ran it. */
  runs: string[];
  /** The rules that had an open finding on it. */
  known: string[];
}

export interface Baseline {
  tests: BaselineTest[];
  /** Absent in one of an earlier release. */
  survey?: KnownGuards;
  /** The fingerprints of its other open findings. */
  known: string[];
}

/** The guards and the entry points. Their lines count for nothing. */
export type KnownGuards = Pick<Survey, 'guards' | 'entryPoints'>;
