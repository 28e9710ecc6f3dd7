import type { Selector } from './reference.ts';
import type { Place } from './test-case.ts';

/** A control has the first that holds. */
export const CONTROL_STATES = ['not-applicable', 'failing', 'verified', 'weak', 'suggested', 'no-evidence'] as const;
export type ControlState = (typeof CONTROL_STATES)[number];

/** What experiments show of a control's guards: all are defended, some are, or none is. */
export const PROOFS = ['proven', 'partial', 'none'] as const;
export type Proof = (typeof PROOFS)[number];

export interface TestSelector extends Selector {
  tag?: string;
  line: number;
}

/** An entry of the controls file, or a requirement of a framework. */
export interface Control {
  id: string;
  title: string;
  /** Its chapter, or its framework. */
  group: string;
  /** In the controls file: its own, or that which puts its framework in scope. */
  line: number;
  level?: number;
  owner?: string;
  satisfies?: string[];
  selectors?: TestSelector[];
  /** The production code that holds its guards. */
  code?: string[];
  /** The patterns of `code` that match no file. */
  lostCode?: string[];
  notApplicable?: string;
  /** It is listed only because something links to it, and raises no finding. */
  isIncidental?: true;
}

/** What the controls file asks for. */
export interface ControlPlan {
  file: string;
  frameworks: string[];
  controls: Control[];
}

export interface GuardCounts {
  all: number;
  defended: number;
  unknown: number;
}

export interface ControlRow extends Omit<Control, 'selectors'> {
  state: ControlState;
  /** Absent where no guard of it was tried. */
  proof?: Proof;
  guardCounts?: GuardCounts;
  /** Its guards, where `prove` has run. */
  guardIds?: string[];
  /** The ids of its confirmed tests, with those of the controls that satisfy it. */
  tests: string[];
  /** The controls that satisfy it. */
  satisfiedBy: string[];
  /** How many other tests are suggested for it. */
  suggested: number;
  /** The ids of those among them that defend a guard in its code, or are linked to its whole section. */
  bySection: string[];
  /** What keeps it from being verified. */
  gap?: string;
}

export interface Matrix {
  rows: ControlRow[];
  /** Selectors that match no test, and links to ids that nobody knows. */
  loose: (Place & { message: string })[];
  /** The controls with a selector whose tests are not in the report, or not all of them. */
  incomplete: string[];
}
