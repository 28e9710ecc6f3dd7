/** What a baseline keeps of a report. */
import { hasSecurityTag, isSecurity } from '../evidence/entry.ts';
import { isListing } from '../evidence/findings.ts';
import { countChecks, strengthOf } from '../evidence/strength.ts';
import type { Atlas, Entry } from '../model/atlas.ts';
import type { Baseline, BaselineTest } from '../model/baseline.ts';
import type { Finding } from '../model/finding.ts';
import { groupBy, unique } from '../support/collections.ts';
import { expectationsOf, isGuarded, repeatsOf } from './check-changes.ts';
import { executedCases, sumOf } from './rows.ts';

/** A second loss must count again, and no earlier run excuses this one's results. */
const NEVER_KNOWN = /\/(?:removed|weakened|not-run|narrowed|changed)$|^results\//;

/** Among the known findings: no test had the `security` tag, so none was found to lack it. */
export const UNTAGGED = 'untagged';

/** A test's listing stays the same finding when its category changes. */
export const ruleKey = (finding: Pick<Finding, 'rule'>): string =>
  isListing(finding) ? 'security-test' : finding.rule;

function remember(entry: Entry, findings: readonly Finding[]): BaselineTest {
  const { test, outcome, runs = [] } = entry;
  const { id, language, file, line, fqcn, method, bodyHash, shapeHash, knownFrom } = test;
  const verdict = isSecurity(entry) ? entry.classification : undefined;
  return {
    id,
    language,
    file,
    line,
    fqcn,
    method,
    bodyHash,
    shapeHash,
    knownFrom,
    runs,
    verdict: verdict && { origin: verdict.origin, by: verdict.by, tags: verdict.tags, confidence: verdict.confidence },
    hadOutcome: (countChecks(test)?.outcome ?? 0) > 0,
    // A later run without mutations must not look weaker.
    strength: test.checks.some(({ isProven }) => isProven) ? 'hollow' : strengthOf(test),
    isGuarded: isGuarded(test) || undefined,
    expects: expectationsOf(test),
    repeats: repeatsOf(test) || undefined,
    rows: test.rows && sumOf(test.rows),
    heirs: test.heirs,
    cases: executedCases(entry),
    controls: entry.controls,
    listedChecks: test.hasRoughChecks && test.checks.length,
    ran:
      outcome.kind === 'matched' && outcome.executions.some(({ status }) => status !== 'skipped' && status !== 'todo'),
    known: unique(findings.map(ruleKey)),
  };
}

/** With `isKept`, only those tests are remembered, and the findings on the others by their fingerprints. */
export function baselineOf(
  { entries, findings, survey }: Atlas,
  isKept: (entry: Entry) => boolean = () => true,
): Baseline {
  // An acceptance that has since lapsed must count again.
  const open = findings.filter(({ accepted, rule }) => !accepted && !NEVER_KNOWN.test(rule));
  const byTest = groupBy(open, ({ testId }) => testId);
  const tests = entries.filter(isKept).map((entry) => remember(entry, byTest.get(entry.test.id) ?? []));
  const kept = new Set<string | undefined>(tests.map(({ id }) => id));
  const known = open.filter(({ testId }) => !kept.has(testId)).map(({ fingerprint }) => fingerprint);
  return {
    tests,
    survey: survey && {
      guards: survey.guards,
      entryPoints: survey.entryPoints,
    },
    known: entries.some(({ test }) => hasSecurityTag(test)) ? known : [...known, UNTAGGED],
  };
}
