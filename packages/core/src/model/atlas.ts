import type { Classification } from './classification.ts';
import type { ControlPlan, Matrix } from './control.ts';
import type { Decision } from './decision.ts';
import type { Experiment } from './experiment.ts';
import type { Finding, RuleName } from './finding.ts';
import type { Guard, MutantCounts } from './guard.ts';
import type { Execution, RunOutcome } from './results.ts';
import type { GuardChange, Survey } from './survey.ts';
import type { Place, TestCase } from './test-case.ts';

export interface Entry {
  test: TestCase;
  classification: Classification;
  outcome: RunOutcome;
  /** The runs that listed it or ran it, as `Scope.runs` names them. */
  runs?: string[];
  /** Rules whose findings on this test are accepted risks. */
  accepted?: RuleName[];
  /** Those among them that an override accepts for this very test, and not for its class or by a pattern. */
  acceptedByName?: RuleName[];
  /** Its class, its file or its run failed outside the tests. */
  inFailedRun?: true;
  /** Tags in its source that write-back took from the classifier. They confirm nothing. */
  suggestedTags?: string[];
  /** It fails when a guard lets through. */
  isDefender?: true;
  /** A reviewer has called its checks sound. */
  isSound?: true;
  /** The controls that a person or the source links it to. */
  controls?: string[];
  /** The guards or mutants that it reached and noticed. Absent unless those were tried. */
  mutants?: MutantCounts;
  /** What the classifier said, where a person has decided. */
  suggested?: Classification;
  /** The override entries that apply to it, by `keyOfUse`, in rising order of authority. */
  decidedAt?: string[];
  /** Its source, for the HTML report. A large report has only that of the tests which people will read. */
  source?: string;
}

/**
 * Something that the scan could not see, in a `source` file or in the `results`; results that are
 * `stale`; or a `failure` of the run that belongs to no test.
 */
export interface Diagnostic {
  kind: 'source' | 'results' | 'stale' | 'failure';
  file: string;
  line?: number;
  message: string;
}

/** What became of one entry of the override file. `elsewhere` is about tests outside this scan. */
export interface OverrideUse extends Place {
  target: string;
  state: 'applied' | 'expired' | 'changed' | 'unapproved' | 'unmatched' | 'elsewhere';

  decision?: Decision;
  /** It lapses when its test changes. */
  isHashed?: true;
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
  /** A hash of how the code differed from the revision. Parts of one run have the same. */
  changes?: string;
  /** A hash of all the code as a watched run found it. */
  content?: string;
  taxonomy: string;
  /** The taxonomy's tags, covered or not. */
  categories: string[];
  /** The scanned paths. */
  paths: string[];
  shard?: Shard;
  /** What a reader must know before relying on the report, such as a missing shard. */
  caveats: string[];
}

export const INPUT_ROLES = [
  'configuration',
  'overrides',
  'controls',
  'tags',
  'answers',
  'baseline',
  'results',
  'mutations',
  'report',
] as const;

/** A file that shaped the report. */
export interface Input {
  role: (typeof INPUT_ROLES)[number];
  file: string;
  sha256: string;
}

/** A run that was seen from its start to its end. */
export interface WatchedRun {
  /** Without any value that may be a secret. Absent for an integration, which the runner starts. */
  command?: string;
  exitCode?: number;
  /** Hashes of all the code. */
  contentAtStart: string;
  contentAtEnd: string;
}

/** What the report rests on, and what it did not see. The paths are in `Provenance`. */
export interface Scope {
  /** The runs whose results it holds, such as `jest` or `gradle test`. */
  runs: string[];
  watched?: WatchedRun[];
  /** Results that were used, though nobody saw which code they were made from. */
  onTrust?: string[];
  /** The `exclude` patterns, and how many source files they left out. */
  exclude: string[];
  excludedFiles: number;
  /** Options of the scan or the runner that narrow what is listed or run. */
  filters: string[];
  /** Likely test files in languages that are not read. */
  unread: { language: string; files: string[] }[];
  /** Other work trees inside this one. */
  nestedWorkTrees: string[];
  /** Files that may hold tests and gave no rows, or the outermost folders of which nothing did. */
  leftOut: string[];
  /** Links to folders outside the scan, which are not followed. */
  linkedFolders: string[];
  /** Files and folders that could not be read whole. */
  unreadable: string[];
  /** Results that were set aside, as they are of other code. */
  staleResults: string[];
  /** People's files that shaped the report, and that the commit lacks or holds otherwise. */
  uncommitted: string[];
  /** The CI runs that made it, as links where there are any. */
  ciRuns: string[];
  inputs: Input[];
}

export interface GateVerdict {
  failOn: string[];
  verdict: 'passed' | 'failed' | 'off';
  /** The number of findings that fail it. */
  failures: number;
}

export const REGRESSION_KINDS = [
  'removed',
  'narrowed',
  'not-run',
  'fewer-cases',
  'lost-checks',
  'lost-strength',
  'lost-rows',
  'lost-verdict',
  'changed',
] as const;

/** A security test of the baseline that this scan has lost, in whole or in part. */
export interface Regression extends Place {
  kind: (typeof REGRESSION_KINDS)[number];
  /** The test's id today, or in the baseline if it is gone. */
  testId: string;
  name: string;
  /** What else a reader must know, such as why it is out of scope. */
  detail?: string;
  /** Those that it was or is confirmed for. */
  controls?: string[];
  accepted?: boolean;
}

export const REPORT_FORMAT = 3;

/** The whole result. Every format, `merge` and the gate read nothing else. */
export interface Atlas {
  formatVersion: typeof REPORT_FORMAT;
  provenance: Provenance;
  scope: Scope;
  /** The files that were read whole and could have given rows. */
  files: string[];
  entries: Entry[];
  /** Results that match no declaration for certain. */
  unmatched: Execution[];
  diagnostics: Diagnostic[];
  overrides: OverrideUse[];
  /** Present when there is a controls file. */
  controlPlan?: ControlPlan;

  matrix?: Matrix;
  /** Absent in a report of an earlier release. */
  survey?: Survey;
  /** Present when the baseline has guards. */
  guardChanges?: GuardChange[];
  /** What `prove` showed of the guards. Present when it ran. */
  experiments?: Experiment[];
  /** What mutation reports showed of guards. Present when there were some. */
  guards?: Guard[];
  /** Present when a baseline was given. */
  regressions?: Regression[];
  /** Worst first. */
  findings: Finding[];
  gate: GateVerdict;
}

/** An atlas before the rules have run. */
export type Evidence = Omit<Atlas, 'findings' | 'gate'>;
