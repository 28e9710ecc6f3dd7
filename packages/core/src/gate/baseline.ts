import type { Atlas, Entry, Evidence, Regression } from '../model/atlas.ts';
import { isSecurity, nameOf } from '../model/entry.ts';
import type { Finding } from '../model/finding.ts';
import { countChecks, type TestCase } from '../model/test-case.ts';
import { groupBy } from '../support/collections.ts';
import { isWithin } from '../support/paths.ts';

export interface Comparison {
  regressions: Regression[];
  /** Marks the findings that the baseline has too. */
  markKnown(findings: Finding[]): Finding[];
}

export interface BaselineContext {
  isDeleted(file: string): boolean;
  /** Whether an override accepts the removal of a test that is gone. */
  acceptsRemoval(test: TestCase): boolean;
}

const lastTitle = ({ method }: TestCase): string => method.split(' > ').at(-1) ?? '';

/** Ways to know a test again, surest first. A rename keeps the body; a move keeps the name. */
const LIKENESSES: ((test: TestCase) => string)[] = [
  // Among tests of one title, ids follow the order, so an unchanged body decides first.
  (test) => `${test.file} ${test.fqcn} ${test.method} ${test.bodyHash}`,
  (test) => test.id,
  (test) => `${lastTitle(test)} ${test.bodyHash}`,
  (test) => `${test.file} ${test.bodyHash}`,
  (test) => test.bodyHash,
  (test) => `${test.file} ${lastTitle(test)}`,
  (test) => (test.language === 'javascript' ? test.method : nameOf(test)),
];

/** Today's entry for each of the baseline's that still exists. */
function pairUp(before: Entry[], after: Entry[]): Map<Entry, Entry> {
  const pairs = new Map<Entry, Entry>();
  let [lost, added] = [before, after];
  for (const likeness of LIKENESSES) {
    const alike = groupBy(added, ({ test }) => likeness(test));
    lost = lost.filter((entry) => {
      const match = alike.get(likeness(entry.test))?.shift();
      if (match) pairs.set(entry, match);
      return !match;
    });
    added = [...alike.values()].flat();
  }
  return pairs;
}

function lossOf(before: Entry, after: Entry): Regression['kind'] | undefined {
  // A classifier that reads names may change its mind over a rename, which weakens nothing.
  const isRenamed = before.test.id !== after.test.id && before.test.bodyHash === after.test.bodyHash;
  if (after.classification.kind === 'not-security' && !isRenamed) return 'lost-verdict';
  const hadOutcome = (countChecks(before.test)?.outcome ?? 0) > 0;
  return hadOutcome && (countChecks(after.test)?.outcome ?? 0) === 0 ? 'lost-checks' : undefined;
}

export function compareWithBaseline(evidence: Evidence, baseline: Atlas, context: BaselineContext): Comparison {
  const read = new Set(evidence.files);
  const seen = new Set(evidence.entries.map(({ test }) => test.file));
  // A test that this run did not look for is absent, not removed.
  const isInScope = (file: string): boolean =>
    read.has(file) || (evidence.provenance.paths.some((path) => isWithin(path, file)) && context.isDeleted(file));
  const comparable = baseline.entries.filter(
    ({ test }) => seen.has(test.file) || read.has(test.file) || context.isDeleted(test.file),
  );
  const pairs = pairUp(comparable, evidence.entries);

  const regressions = comparable.filter(isSecurity).flatMap((before): Regression[] => {
    const after = pairs.get(before);
    const kind = after ? lossOf(before, after) : isInScope(before.test.file) ? 'removed' : undefined;
    if (!kind) return [];
    const { test } = after ?? before;
    const isAccepted = after ? after.accepted?.some((name) => name.endsWith('weakened')) : context.acceptsRemoval(test);
    return [
      {
        kind,
        file: test.file,
        line: test.line,
        testId: test.id,
        name: nameOf(test),
        accepted: isAccepted ? true : undefined,
      },
    ];
  });

  const idToday = new Map([...pairs].map(([before, after]) => [before.test.id, after.test.id]));
  const keyOf = (rule: string, id: string | undefined): string =>
    `${rule.startsWith('security/') ? 'security-test' : rule} ${id ?? ''}`;
  const known = new Set(
    baseline.findings
      // An acceptance that has since lapsed must count again, and so must a second loss.
      .filter(({ accepted, rule }) => !accepted && !/removed|weakened/.test(rule))
      .map(({ rule, testId, fingerprint }) => keyOf(rule, testId ? idToday.get(testId) : fingerprint)),
  );
  return {
    regressions,
    markKnown: (findings) =>
      findings.map((finding) =>
        known.has(keyOf(finding.rule, finding.testId ?? finding.fingerprint))
          ? { ...finding, inBaseline: true }
          : finding,
      ),
  };
}
