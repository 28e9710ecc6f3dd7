/** What the page's script gets. It is shared with that script, so it imports only types. */
import type { ControlRow } from '../../model/control.ts';
import type { Decision, Target } from '../../model/decision.ts';
import type { Priority } from '../../model/finding.ts';
import type { Guard, MutantCounts } from '../../model/guard.ts';
import type { GuardKind, GuardState } from '../../model/survey.ts';
import type { Check } from '../../model/test-case.ts';

/** An array, as 50,000 sets of keys would double the file. Each `Text` is an index into `texts`. */
export type TestRow = [
  id: string,
  method: string,
  displayName: string,
  fqcnText: number,
  fileText: number,
  line: number,
  verdictText: number,
  categoriesText: number,
  statusText: number,
  standingText: number,
  checksText: number,
  /** Index into the priorities, or their number for none. */
  priority: number,
  /** A percentage, or -1. */
  confidence: number,
  /** Why it is in the review queue: `doubtful`, `weak`, both or neither. */
  queuesText: number,
  sectionsText: number,
  tagsText: number,
  /** That of its strongest check, or `defends` or `sound` where that is settled otherwise. */
  strengthText: number,
];

export type PageGuardRow = [
  id: string,
  codeText: number,
  kind: GuardKind,
  state: GuardState,
  fileText: number,
  line: number,
  within: string,
  /** What a person has decided, if anything. */
  note: '' | 'accepted' | 'dismissed',
];

/** Its name, and the indexes of its guards. */
export type EntryPointRow = [name: string, guards: number[], fileText: number, line: number];

/** A test's index, or the runner's name for one that has no row. */
export type TestRef = number | string;

export interface GuardDetail {
  cause?: string;
  about?: TestRef[];
  startLine?: number;
  source?: string;
  /** These lists are cut short. */
  reachedBy?: TestRef[];
  reached?: number;
  refused?: TestRef[];
  noticed?: [test: TestRef, message?: string][];
  shadowed?: [test: TestRef, earlierGuard: number][];
}

/** What a test does for a guard. */
export type Relation = 'defends' | 'refused' | 'shadowed' | 'reaches';

export interface RegisterRow {
  cells: string[];
  decision: Decision;
  /** It is applied, though a later one may have replaced it. */
  isApplied: boolean;
  /** It lapses when its test changes. */
  isHashed?: true;
  /** Indexes. */
  test?: number;
  guard?: number;
  control?: string;
}

export type FindingRow = [
  ruleText: number,
  priority: Priority,
  message: string,
  fileText: number,
  line: number,
  /** Index into the tests, or -1. */
  test: number,
  note: '' | 'accepted' | 'in the baseline',
  /** The id of the guard or control that it is about. */
  subject: string,
];

export interface TestDetail {
  reason: string;
  by?: string;
  /** Indexes into the register, in rising order of authority. */
  decisions?: number[];
  failure?: string;
  /** With the guard that stops it first, where one does. */
  guards?: [guard: number, relation: Relation, earlier?: number][];
  executions?: string[];
  startLine?: number;
  source?: string;
  checks?: Check[];
  mutants?: MutantCounts;
  whyNoChecks?: string;
  testHash?: string;
  /** What an override must add to the class and the name to mean this test alone. */
  target?: Target;
}

export interface PageControl extends Omit<ControlRow, 'tests'> {
  /** Indexes into the tests. */
  tests: number[];
}

export interface PageData {
  project: string;
  /** What a reader must know before relying on any of it. */
  warnings: string[];
  hasSource: boolean;
  texts: string[];
  tests: TestRow[];
  findings: FindingRow[];
  rules: Record<string, { title: string; meaning: string; remedy: string }>;
  categories: string[];
  standings: Record<string, string>;
  controls: PageControl[];
  guards: PageGuardRow[];
  entryPoints: EntryPointRow[];
  /** Whether `prove` has run. */
  isProved: boolean;
  /** What another tool's mutants showed. */
  mutated: Guard[];
  register: RegisterRow[];
  registerHeads: string[];
  /** Tells this report from a later one. */
  id: string;
  hasControlsFile: boolean;
}
