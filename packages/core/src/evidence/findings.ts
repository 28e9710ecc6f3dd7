/** Which findings ask something of anybody. */
import type { Finding } from '../model/finding.ts';

/** Whether it only lists a security test, and asks nothing of anybody. */
export function isListing({ rule }: Pick<Finding, 'rule'>): boolean {
  return rule === 'security-test' || rule.startsWith('security/');
}

export function needsAttention(finding: Finding): boolean {
  return !finding.accepted && !isListing(finding);
}
