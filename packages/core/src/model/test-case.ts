export const LANGUAGE_IDS = ['java', 'csharp', 'javascript', 'kotlin', 'python', 'go'] as const;
export type Language = (typeof LANGUAGE_IDS)[number];

/** Of a test that is known only from results, where no file tells its language. */
export const UNKNOWN_LANGUAGE = 'unknown';

export interface Place {
  /** Relative to the project root, with forward slashes. */
  file: string;
  line: number;
}

/** `vacuous` is a check that cannot fail. */
export type CheckKind = 'outcome' | 'interaction' | 'vacuous';

/** Strongest first. `pinned` and `hollow` are checks on mocks that do and do not fix what the code decided. */
export const STRENGTHS = ['outcome', 'pinned', 'hollow', 'trivial', 'none'] as const;
export type Strength = (typeof STRENGTHS)[number];

export interface Check {
  kind: CheckKind;
  library: string;
  /** For a check inside a helper, the line in the test that calls it. */
  line: number;
  /** The same-file or imported helper that holds the check. */
  via?: string;
  /** The check says that something was never called. */
  never?: true;
  /** It is reached only under a condition. */
  isGuarded?: true;
  /** What it is worth. Absent for one that cannot fail, and in a report of format 1. */
  shows?: Exclude<Strength, 'none'>;
  /** Why an interaction check is pinned or hollow, as a clause. */
  why?: string;
  /** It reads as hollow, and is pinned only because its test noticed a disabled guard. */
  isProven?: true;
  /** Its matcher and expected values, without the names that a refactoring changes. */
  expects?: string;
}

/** A digest of each row of a test's tables, in hexadecimal. */
export type Rows = string[];
export const ROW_DIGEST_LENGTH = 10;

export interface TestCase extends Place {
  id: string;
  /** One of `LANGUAGE_IDS`; or, for a test that is known only from results, its language's name. */
  language: string;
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
  /**
   * The runner calls it passed when its checks fail. `maybe` depends on a condition. `marked` is said of some rows
   * or under a condition, for a runner whose files show an unexpected pass as a pass.
   */
  expectsFailure?: 'always' | 'maybe' | 'marked';
  /** Absent unless its source lists the values that it is run with. */
  rows?: Rows;
  /** How many classes or modules run it, if it is inherited. */
  heirs?: number;
  contentHash: string;
  testHash: string;
  /** What `testHash` was before tags or a display name were added. The last is without any. */
  earlierHashes?: string[];
  /** Of the body without its white space, so that a renamed or moved test is recognised. */
  bodyHash: string;
  /** Of the body without its layout, quotes, and the names of its types and variables. Absent in format 1. */
  shapeHash?: string;
  checks: Check[];
  /** Called helpers whose source is outside the scan, and which may hold checks. */
  unresolvedHelpers?: string[];
  /**
   * Set where no source was read, so that its checks, size and hashes are unknown. `file` is then the
   * results file, or with `results-and-file` the source file that bears its name.
   */
  knownFrom?: 'results' | 'results-and-file';
}

const mayHideChecks = (test: TestCase): boolean => !!(test.unresolvedHelpers ?? test.knownFrom);

export interface CheckCounts {
  outcome: number;
  interaction: number;
}

/** Undefined when no check was seen but unread code may hold some. */
export function countChecks(test: TestCase): CheckCounts | undefined {
  let outcome = 0;
  let interaction = 0;
  for (const { kind } of test.checks) {
    if (kind === 'outcome') outcome++;
    else if (kind === 'interaction') interaction++;
  }
  return outcome + interaction === 0 && mayHideChecks(test) ? undefined : { outcome, interaction };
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

/** That of its strongest check. Undefined where that is not known. */
export function strengthOf(test: TestCase): Strength | undefined {
  const counted = test.checks.filter(({ kind }) => kind !== 'vacuous');
  if (counted.length === 0) return mayHideChecks(test) ? undefined : 'none';
  if (counted.some(({ shows }) => !shows)) return undefined;
  return STRENGTHS.find((strength) => counted.some(({ shows }) => shows === strength));
}

/** It would notice if the control broke, as far as reading can tell. */
export const isReal = (strength: Strength | undefined): boolean => strength === 'outcome' || strength === 'pinned';
