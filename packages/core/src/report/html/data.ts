/** What the page's script gets. It is shared with that script, so it imports only types. */
import type { ControlRow } from '../../model/control.ts';
import type { Target } from '../../model/decision.ts';
import type { Priority } from '../../model/finding.ts';
import type { Guard, MutantCounts } from '../../model/guard.ts';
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
];

export type FindingRow = [
  ruleText: number,
  priority: Priority,
  message: string,
  fileText: number,
  line: number,
  /** Index into the tests, or -1. */
  test: number,
  note: '' | 'accepted' | 'in the baseline',
];

export interface TestDetail {
  reason: string;
  by?: string;
  /** The register's entries that apply to it. */
  decisions?: string[];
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
  guards: Guard[];
  hasControlsFile: boolean;
}
