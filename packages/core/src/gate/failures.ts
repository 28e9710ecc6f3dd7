import { isListing } from '../evidence/findings.ts';
import type { Atlas, GateVerdict } from '../model/atlas.ts';
import { type Finding, PRIORITIES } from '../model/finding.ts';
import { namesRule } from '../support/rule-names.ts';

/** The findings that fail the gate. A priority takes in those above it, but no mere listing of a test. */
export function gateFailures({ findings }: Pick<Atlas, 'findings'>, failOn: readonly string[] = []): Finding[] {
  const lowest = PRIORITIES.findLastIndex((priority) => failOn.includes(priority));
  return findings.filter((finding) => {
    if (finding.accepted === true || finding.inBaseline === true) return false;
    if (failOn.some((name) => namesRule(name, finding.rule))) return true;
    return !isListing(finding) && PRIORITIES.indexOf(finding.priority) <= lowest;
  });
}

export function gateVerdict(findings: Finding[], failOn: string[] = []): GateVerdict {
  const failures = gateFailures({ findings }, failOn).length;
  return { failOn, verdict: failOn.length === 0 ? 'off' : failures > 0 ? 'failed' : 'passed', failures };
}
