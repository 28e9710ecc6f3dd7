import type { Evidence } from '../model/atlas.ts';
import { type Finding, PRIORITIES } from '../model/finding.ts';
import { compareText, oneLine, sha256 } from '../support/text.ts';
import { changed } from './changed.ts';
import { drift } from './drift.ts';
import { emptyDisplayName } from './empty-display-name.ts';
import { failedRun } from './failed-run.ts';
import { failed } from './failed.ts';
import { changedGuard, removedGuard } from './guard-changes.ts';
import { incomplete } from './incomplete.ts';
import { lowConfidence } from './low-confidence.ts';
import { narrowed } from './narrowed.ts';
import { noChecks } from './no-checks.ts';
import { notRun } from './not-run.ts';
import { placebo } from './placebo.ts';
import { removed } from './removed.ts';
import type { Rule } from './rule.ts';
import { securityTest } from './security-test.ts';
import { skipped } from './skipped.ts';
import { staleOverride } from './stale-override.ts';
import { staleResults } from './stale-results.ts';
import { untestedGuard } from './undefended-guard.ts';
import { unmatchedControl } from './unmatched-control.ts';
import { unprovenGuard } from './unproven-guard.ts';
import { unverifiedControl } from './unverified-control.ts';
import { weakened } from './weakened.ts';

/** Within a priority, findings come in this order. */
export const RULES: Rule[] = [
  failed,
  placebo,
  removed,
  weakened,
  notRun,
  narrowed,
  failedRun,
  staleResults,
  removedGuard,
  unprovenGuard,
  untestedGuard,
  noChecks,
  skipped,
  incomplete,
  unverifiedControl,
  lowConfidence,
  changed,
  changedGuard,
  drift,
  staleOverride,
  unmatchedControl,
  emptyDisplayName,
  securityTest,
];

export function ruleOf(id: string): Rule {
  return RULES.find((rule) => rule.id === id) ?? securityTest;
}

/** Worst first. */
export function findAll(evidence: Evidence): Finding[] {
  const findings = RULES.flatMap((rule) => {
    const repeats = new Map<string, number>();
    return rule
      .find(evidence)
      .sort((a, b) => compareText(a.file, b.file) || a.line - b.line)
      .map(
        ({
          identity,
          file,
          line,
          message,
          testId,
          subject,
          evidence: lines,
          accepted,
          rule: id = rule.id,
          priority = rule.priority,
        }): Finding => {
          const repeat = repeats.get(identity) ?? 0;
          repeats.set(identity, repeat + 1);
          const fingerprint = sha256(`${rule.id}\n${identity}\n${repeat}`).slice(0, 32);
          const { level } = rule;
          return {
            rule: id,
            level,
            priority,
            file,
            line,
            message: oneLine(message),
            testId,
            subject,
            evidence: lines,
            accepted,
            fingerprint,
          };
        },
      );
  });
  return findings.sort((a, b) => PRIORITIES.indexOf(a.priority) - PRIORITIES.indexOf(b.priority));
}
