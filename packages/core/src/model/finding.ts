import type { Place } from './test-case.ts';

/** Most urgent first. */
export const PRIORITIES = ['critical', 'high', 'medium', 'low'] as const;
export type Priority = (typeof PRIORITIES)[number];

/** Every rule but those that list security tests by category. */
export const RULE_IDS = [
  'security-test/failed',
  'security-test/placebo',
  'security-test/removed',
  'security-test/weakened',
  'security-test/not-run',
  'scan/narrowed',
  'results/failed',
  'results/stale',
  'guard/removed',
  'guard/unproven',
  'guard/untested',
  'security-test/no-checks',
  'security-test/skipped',
  'scan/incomplete',
  'control/unverified',
  'security-test/low-confidence',
  'security-test/changed',
  'guard/changed',
  'security-test/drift',
  'override/stale',
  'control/unmatched',
  'annotation/empty-display-name',
] as const;

/** A rule's id, its last segment, or a priority. */
export type RuleName = string;

export interface Finding extends Place {
  rule: string;
  level: 'error' | 'warning' | 'note';
  priority: Priority;
  message: string;
  testId?: string;
  /** The id of what else it is about: a control, or a test of the baseline. */
  subject?: string;
  /** Lines of the same file that show the problem. */
  evidence?: { line: number; label: string }[];
  /** Unchanged when lines move. */
  fingerprint: string;
  /** An accepted risk: listed apart, and never gating. */
  accepted?: boolean;
  /** The baseline has it too. */
  inBaseline?: boolean;
}
