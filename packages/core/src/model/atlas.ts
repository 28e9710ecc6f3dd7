import type { Classification } from './classification.ts';
import type { Finding, RuleName } from './finding.ts';
import type { Execution, RunOutcome } from './results.ts';
import type { Place, TestCase } from './test-case.ts';

export interface Entry {
  test: TestCase;
  classification: Classification;
  outcome: RunOutcome;
  /** Rules whose findings on this test are accepted risks. */
  accepted?: RuleName[];
  /** A security test's source, for the HTML report. */
  source?: string;
}

/** Something that the scan could not see: in a source file, or in the results of the run. */
export interface Diagnostic {
  kind: 'source' | 'results';
  file: string;
  line?: number;
  message: string;
}

/** What became of one entry of the override file. `elsewhere` is about tests outside this scan. */
export interface OverrideUse extends Place {
  target: string;
  state: 'applied' | 'expired' | 'changed' | 'unmatched' | 'elsewhere';
}

export interface Shard {
  index: number;
  count: number;
}

export interface Provenance {
  toolVersion: string;
  /** ISO 8601, from `SOURCE_DATE_EPOCH` if that is set. */
  timestamp: string;
  /** The project root's folder name. */
  project: string;
  revision?: string;
  /** Whether the work tree differed from the revision. */
  dirty?: boolean;
  taxonomy: string;
  /** The taxonomy's tags, covered or not. */
  categories: string[];
  /** The scanned paths. */
  paths: string[];
  shard?: Shard;
  /** What a reader must know before relying on the report, such as a missing shard. */
  caveats: string[];
}

/** A security test of the baseline that this scan has lost. */
export interface Regression extends Place {
  kind: 'removed' | 'lost-checks' | 'lost-verdict';
  /** The test's id today, or in the baseline if it is gone. */
  testId: string;
  name: string;
  accepted?: boolean;
}

/** The whole result. Every format, `merge` and the gate read nothing else. */
export interface Atlas {
  formatVersion: 1;
  provenance: Provenance;
  /** The files that were read whole and could have given rows. */
  files: string[];
  entries: Entry[];
  /** Results that match no declaration for certain. */
  unmatched: Execution[];
  diagnostics: Diagnostic[];
  overrides: OverrideUse[];
  /** Present when a baseline was given. */
  regressions?: Regression[];
  /** Worst first. */
  findings: Finding[];
}

/** An atlas before the rules have run. */
export type Evidence = Omit<Atlas, 'findings'>;
