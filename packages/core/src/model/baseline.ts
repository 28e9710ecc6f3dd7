import type { Verdict } from './classification.ts';
import type { EarlierTest } from './reference.ts';

/** What the gate knows of a test of the baseline. */
export interface BaselineTest extends EarlierTest {
  line?: number;
  /** Absent unless it was a security test. */
  verdict?: Pick<Verdict, 'origin' | 'by' | 'tags' | 'confidence'>;
  /** It had a check on an outcome. */
  hadOutcome: boolean;
  /** It was executed, and not merely skipped. */
  ran: boolean;
  /** The runs that listed it or ran it. */
  runs: string[];
  /** The rules that had an open finding on it. */
  known: string[];
}

export interface Baseline {
  tests: BaselineTest[];
  /** The fingerprints of its other open findings. */
  known: string[];
}
