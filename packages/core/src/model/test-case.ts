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
  /** That condition reads an environment variable. */
  needsEnvironment?: true;
  /** What it is worth. Absent for one that cannot fail. */
  shows?: Exclude<Strength, 'none'>;
  /** Why an interaction check is pinned or hollow, as a clause. */
  why?: string;
  /** It reads as pinned, and is hollow only because tests like its own mostly are. */
  isDemoted?: true;
  /** It reads as hollow, but tests like its own are mostly sound. */
  isUncertain?: true;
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
  /** Of the body without its layout, quotes, and the names of its types and variables. */
  shapeHash?: string;
  checks: Check[];
  /** Its checks were only told apart by kind, so what they show is a guess. */
  hasRoughChecks?: true;
  /** Called helpers whose source is outside the scan, and which may hold checks. */
  unresolvedHelpers?: string[];
  /**
   * Set where no source was read, so that its checks, size and hashes are unknown. `file` is then the
   * results file, or with `results-and-file` the source file that bears its name.
   */
  knownFrom?: 'results' | 'results-and-file';
}
