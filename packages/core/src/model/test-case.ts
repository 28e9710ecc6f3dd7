export const LANGUAGE_IDS = ['java', 'csharp', 'javascript'] as const;
export type Language = (typeof LANGUAGE_IDS)[number];

export interface Place {
  /** Relative to the project root, with forward slashes. */
  file: string;
  line: number;
}

/** `vacuous` is a check that cannot fail. */
export type CheckKind = 'outcome' | 'interaction' | 'vacuous';

export interface Check {
  kind: CheckKind;
  library: string;
  /** For a check inside a helper, the line in the test that calls it. */
  line: number;
  /** The same-file or imported helper that holds the check. */
  via?: string;
  /** The check says that something was never called. */
  never?: true;
}

export interface TestCase extends Place {
  id: string;
  language: Language;
  sourceRoot: string;
  fqcn: string;
  method: string;
  /** The whole declaration, with annotations and without the doc comment. */
  startLine: number;
  startColumn: number;
  endLine: number;
  endColumn: number;
  tags: string[];
  /** Absent differs from empty: an empty one is a finding. */
  displayName?: string;
  declaredSkip?: 'skipped' | 'todo';
  /** The runner calls it passed when its checks fail. `maybe` depends on a condition. */
  expectsFailure?: 'always' | 'maybe';
  contentHash: string;
  testHash: string;
  /** What `testHash` would be without the test's own tags. Absent if it has none. */
  untaggedHash?: string;
  /** Of the body without its white space, so that a renamed or moved test is recognised. */
  bodyHash: string;
  /** Of the body without its layout, quotes, and the names of its types and variables. Absent in format 1. */
  shapeHash?: string;
  checks: Check[];
  /** Called helpers whose source is outside the scan, and which may hold checks. */
  unresolvedHelpers?: string[];
}

export interface CheckCounts {
  outcome: number;
  interaction: number;
}

/** Undefined when no check was seen but an unresolved helper may hold some. */
export function countChecks(test: TestCase): CheckCounts | undefined {
  let outcome = 0;
  let interaction = 0;
  for (const { kind } of test.checks) {
    if (kind === 'outcome') outcome++;
    else if (kind === 'interaction') interaction++;
  }
  return outcome + interaction === 0 && test.unresolvedHelpers ? undefined : { outcome, interaction };
}

export function countedScore(test: TestCase): number | undefined {
  const counts = countChecks(test);
  if (!counts || counts.outcome + counts.interaction === 0) return undefined;
  // Rounding must not lift a score over the placebo threshold.
  const share = counts.interaction / (counts.outcome + counts.interaction);
  const rounded = Math.round(share * 100) / 100;
  return rounded === PLACEBO_SCORE && share < PLACEBO_SCORE ? 0.79 : rounded;
}

export const PLACEBO_SCORE = 0.8;
