import { isSecurity, type SecurityEntry } from '../evidence/entry.ts';
import type { Diagnostic, Entry, Evidence, Regression } from '../model/atlas.ts';
import type { Finding } from '../model/finding.ts';
import { namesRule } from '../support/rule-names.ts';

export interface Draft extends Pick<
  Finding,
  'file' | 'line' | 'message' | 'testId' | 'subject' | 'evidence' | 'accepted'
> {
  /** What tells it from the rule's other findings, with nothing that depends on lines. */
  identity: string;
  /** In place of the rule's own id. */
  rule?: string;
  /** In place of the rule's own, which is the highest that it gives. */
  priority?: Finding['priority'];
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

export function aboutDiagnostics({ diagnostics }: Evidence, ...kinds: Diagnostic['kind'][]): Draft[] {
  return diagnostics
    .filter(({ kind }) => kinds.includes(kind))
    .map(({ file, line = 1, message }) => ({ file, line, message, identity: `${file}\n${message}` }));
}

/** `say` finishes the sentence that starts with the test's name. */
export function aboutRegressions(
  { regressions = [] }: Evidence,
  kind: Regression['kind'],
  say: (detail: string) => string,
): Draft[] {
  return regressions
    .filter((regression) => regression.kind === kind)
    .map(({ file, line, testId, name, detail = '', accepted }) => {
      const isListed = kind !== 'removed' && kind !== 'narrowed';
      return {
        file,
        line,
        testId: isListed ? testId : undefined,
        subject: testId,
        identity: testId,
        accepted,
        message: `${name} ${say(detail)}.`,
      };
    });
}
