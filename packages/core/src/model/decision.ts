/** What a person records in the override file. The report's page imports this too. */
import type { RuleName } from './finding.ts';

/** What is decided, and who answers for it. */
export interface Decision {
  securityRelevant?: boolean;
  tags?: string[];
  displayName?: string;
  reason?: string;
  accept?: RuleName[];
  /** A reviewer's word that a weak-looking test is right, or that it is weak indeed. */
  checks?: 'sound' | 'weak';
  controls?: string[];
  /** Controls that it does not verify, whatever links it to them or suggests it. */
  notControls?: string[];
  /** For a control: why it does not apply. */
  notApplicable?: string;
  expires?: string;
  by?: string;
  date?: string;
  ticket?: string;
  justification?: string;
}

/** The tests that a decision is about. */
export interface Target {
  fqcn?: string;
  file?: string;
  method?: string;
  /** Tells a test from its namesakes. */
  testId?: string;
  testHash?: string;
  /** In place of tests: one guard. */
  guardId?: string;
  /** In place of tests: a control, or a section of a framework. */
  control?: string;
}

export type OverrideEntry = Target & Decision;
