/** Who gave a verdict, in rising order of authority. */
export const ORIGINS = ['builtin', 'llm', 'experiment', 'person'] as const;
export type Origin = (typeof ORIGINS)[number];

export interface Verdict {
  kind: 'security' | 'not-security';
  origin: Origin;
  /** `builtin@VERSION`, `PROVIDER:MODEL`, `experiment`, `override` or `controls`. */
  by: string;
  /** A security test's tags start with `security`. */
  tags: string[];
  displayName?: string;
  reason: string;
  /** Certainty in the verdict, whichever way it went. */
  confidence: number;
  /** The ASVS sections that it would verify as a security test, best first. */
  sections?: string[];
  /** A model's own interaction score. */
  modelScore?: number;
}

export interface Unclassified {
  kind: 'unclassified';
  /** Why the classifier gave no verdict. Absent when none was asked. */
  reason?: string;
}

export type Classification = Verdict | Unclassified;
