/** What the page's script gets. It is shared with that script, so it imports only types. */
import type { CheckKind } from '../../model/test-case.ts';

/** An array, as 50,000 sets of keys would double the file. Numbers marked `text` index `texts`. */
export type TestRow = [
  method: string,
  fqcnText: number,
  fileText: number,
  line: number,
  verdictText: number,
  categoriesText: number,
  statusText: number,
  /** -1 where unknown. */
  outcomeChecks: number,
  interactionChecks: number,
  /** Index into the priorities, or their number for none. */
  priority: number,
  standingText: number,
  /** A percentage, or -1. */
  confidence: number,
];

export interface TestDetail {
  reason: string;
  by?: string;
  findings?: string[];
  executions?: string[];
  startLine?: number;
  source?: string;
  checks?: [line: number, kind: CheckKind, via?: string][];
  whyNoChecks?: string;
  testHash?: string;
  /** Rules that an override could accept. */
  rules?: string[];
}

export interface PageData {
  texts: string[];
  rows: TestRow[];
}
