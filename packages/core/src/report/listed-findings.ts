import type { Options } from '../config/schema.ts';
import type { Atlas } from '../model/atlas.ts';
import { verdictOf } from '../model/entry.ts';
import type { Finding } from '../model/finding.ts';
import { isListed } from './columns.ts';

/** For consumers that show every result as an alert: no accepted risks, and none on rows that the options leave out. */
export function listedFindings({ entries, findings }: Atlas, options: Options): Finding[] {
  // What is unknown is never filtered out of sight.
  const hidden = new Set(
    entries.filter((entry) => verdictOf(entry) && !isListed(entry, options)).map(({ test }) => test.id),
  );
  return findings.filter(({ accepted, testId }) => !accepted && !hidden.has(testId ?? ''));
}
