import type { Options } from '../config/schema.ts';
import { verdictOf } from '../evidence/entry.ts';
import { isListing } from '../evidence/findings.ts';
import type { Atlas } from '../model/atlas.ts';
import type { Finding } from '../model/finding.ts';
import { isListed } from './columns.ts';

/** For consumers that show every result as an alert: no accepted risks, and none on rows that the options leave out. */
export function listedFindings({ entries, findings }: Atlas, options: Options): Finding[] {
  // What is unknown is never filtered out of sight.
  const hidden = new Set(
    entries.filter((entry) => verdictOf(entry) && !isListed(entry, options)).map(({ test }) => test.id),
  );
  const asksNothing = (finding: Finding): boolean =>
    isListing(finding) || (finding.rule === 'security-test/placebo' && finding.priority === 'low');
  return findings.filter(
    (finding) =>
      !finding.accepted && !hidden.has(finding.testId ?? '') && !(options.findingsOnly && asksNothing(finding)),
  );
}
