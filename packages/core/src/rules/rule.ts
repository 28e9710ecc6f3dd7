import type { Entry, Evidence } from '../model/atlas.ts';
import { isSecurity, type SecurityEntry } from '../model/entry.ts';
import { type Finding, namesRule } from '../model/finding.ts';

export interface Draft extends Pick<Finding, 'file' | 'line' | 'message' | 'testId' | 'evidence' | 'accepted'> {
  /** What tells it from the rule's other findings, with nothing that depends on lines. */
  identity: string;
  /** In place of the rule's own id. */
  rule?: string;
}

export interface RuleText {
  title: string;
  /** What the finding means, for someone who does not code. */
  meaning: string;
  remedy: string;
}

export interface Rule extends RuleText, Pick<Finding, 'level' | 'priority'> {
  id: string;
  find(evidence: Evidence): Draft[];
}

export function about({ test, accepted }: Entry, rule: string, message: string, evidence?: Finding['evidence']): Draft {
  const isAccepted = accepted?.some((name) => namesRule(name, rule));
  return {
    file: test.file,
    line: test.line,
    testId: test.id,
    identity: test.id,
    message,
    evidence,
    accepted: isAccepted ? true : undefined,
  };
}

export function securityTests({ entries }: Evidence): SecurityEntry[] {
  return entries.filter(isSecurity);
}
