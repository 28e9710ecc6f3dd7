/** Today's tests against the baseline's. */
import { plainIds, verdictOf } from '../evidence/entry.ts';
import { nameOf } from '../languages/index.ts';
import type { Entry, Evidence, Regression } from '../model/atlas.ts';
import type { Baseline, BaselineTest } from '../model/baseline.ts';
import type { Finding } from '../model/finding.ts';
import type { Resolver } from '../model/reference.ts';
import { namesRule } from '../support/rule-names.ts';
import { SECURITY_TAG, securityName } from '../vocabulary/tags.ts';
import { checkChange } from './check-changes.ts';
import { ruleKey, UNTAGGED } from './remember.ts';
import { caseChange, rowChange } from './rows.ts';

/** What a scan or a merge was meant to see. */
export interface Reach {
  isDeleted(file: string): boolean;
  isExcluded(file: string): boolean;
  /** Whether a test of the baseline is this report's to answer for. */
  covers(test: BaselineTest): boolean;
  /** Why a file that it covers was not read; undefined if another run is meant to read it. */
  whyUnread(test: BaselineTest): string | undefined;
  /** Whether the results are of a run that is meant to include the test. */
  shouldRun(test: BaselineTest): boolean;
  /** Some parts have results, so one without any has lost them. */
  expectsResults?: boolean;
  /** One scan has read the whole project, and so every subclass. */
  isWhole: boolean;
}

type Loss = Pick<Regression, 'kind' | 'detail'>;

const RULES: Record<Regression['kind'], string> = {
  removed: 'security-test/removed',
  narrowed: 'scan/narrowed',
  'not-run': 'security-test/not-run',
  'fewer-cases': 'security-test/not-run',
  'lost-rows': 'security-test/weakened',
  'lost-checks': 'security-test/weakened',
  'lost-strength': 'security-test/weakened',
  changed: 'security-test/changed',
  'lost-verdict': 'security-test/weakened',
};

export class Comparison {
  /** By today's id. */
  private readonly earlier = new Map<string, BaselineTest>();

  constructor(
    private readonly baseline: Baseline,
    { files, entries }: Evidence,
    resolver: Resolver,
    private readonly reach: Reach,
  ) {
    const seen = new Set([...files, ...entries.map(({ test }) => test.file)]);
    // A test in a file that was not read has not moved, whatever looks like it.
    const comparable = baseline.tests.filter(
      ({ file, knownFrom }) => !!knownFrom || seen.has(file) || reach.isDeleted(file),
    );
    for (const [before, today] of resolver.successors(comparable, plainIds(entries)))
      this.earlier.set(today.id, before);
  }

  /** A security test stays one while no classifier answers, and whatever one makes of its new name. */
  withCarriedVerdicts(entries: readonly Entry[]): Entry[] {
    return entries.map((entry) => {
      const { test } = entry;
      const before = this.earlier.get(test.id);
      const today = verdictOf(entry);
      if (!before?.verdict || today?.origin === 'person') return entry;
      const isSame = before.bodyHash === test.bodyHash || (!!before.shapeHash && before.shapeHash === test.shapeHash);
      // A person's word ends with their override, unless a rename is what ended that.
      const isWithdrawn = before.verdict.origin === 'person' && before.id === test.id;
      const isLessSure = today?.kind !== 'security' || (today.confidence < 0.5 && before.verdict.confidence >= 0.5);
      // An edited check can tip the built-in classifier. The edit is then the finding, and not the verdict.
      const isTipped =
        today?.origin === 'builtin' && today.confidence < 0.9 && before.id === test.id && !!checkChange(before, test);
      if (today && (!(isSame || isTipped) || isWithdrawn || !isLessSure)) return entry;
      const cause = today
        ? `as ${isSame ? 'what the test does' : 'its name'} has not changed`
        : 'as the classifier gave no verdict';
      const [category = SECURITY_TAG] = before.verdict.tags.filter((tag) => tag !== SECURITY_TAG);
      const texts = {
        displayName: securityName(category, test.method),
        reason: `The baseline's verdict stands, ${cause}.`,
      };
      return { ...entry, classification: { kind: 'security', ...before.verdict, ...texts, sections: today?.sections } };
    });
  }

  /** `accepted` gives the rules that overrides accept for a test which is no longer listed. */
  regressions(
    { entries, files, provenance }: Evidence,
    accepted: (test: BaselineTest, rule: string) => boolean,
  ): Regression[] {
    const today = new Map(entries.map((entry) => [this.earlier.get(entry.test.id), entry]));
    const read = new Set(files);
    const isWholeRun =
      (provenance.shard?.count ?? 1) === 1 &&
      entries.some(({ outcome }) => outcome.kind === 'matched' || outcome.kind === 'not-run') &&
      !entries.some(({ outcome }) => outcome.kind === 'not-run' && outcome.leftOut);
    const absenceOf = (before: BaselineTest): Loss[] =>
      before.knownFrom ? this.absenceOfResult(before, isWholeRun) : this.absenceOf(before, read);
    return this.baseline.tests.flatMap((before): Regression[] => {
      const after = today.get(before);
      const losses = !before.verdict ? [] : after ? this.lossesOf(before, after) : absenceOf(before);
      return losses.map(({ kind, detail }) => {
        const test = after?.test ?? before;
        const isAccepted = after
          ? after.accepted?.some((name) => namesRule(name, RULES[kind]))
          : accepted(before, RULES[kind]);
        return {
          kind,
          file: test.file,
          line: test.line ?? 1,
          testId: test.id,
          name: nameOf(test),
          detail,
          controls: after ? after.controls : before.controls,
          accepted: isAccepted ? true : undefined,
        };
      });
    });
  }

  /** Marks the findings that the baseline has too. */
  markKnown(findings: Finding[]): Finding[] {
    const known = new Set(this.baseline.known);
    return findings.map((finding) => {
      const before = this.earlier.get(finding.testId ?? '');
      const wasUntagged = finding.rule === 'security-test/drift' && !!before?.verdict && known.has(UNTAGGED);
      return wasUntagged || before?.known.includes(ruleKey(finding)) === true || known.has(finding.fingerprint)
        ? { ...finding, inBaseline: true }
        : finding;
    });
  }

  private absenceOf(before: BaselineTest, read: Set<string>): Loss[] {
    if (read.has(before.file)) return [{ kind: 'removed' }];
    if (!this.reach.covers(before)) return [];
    if (this.reach.isDeleted(before.file)) return [{ kind: 'removed' }];
    const detail = this.reach.whyUnread(before);
    return detail ? [{ kind: 'narrowed', detail }] : [];
  }

  /** Only results show such a test, so only a whole run can miss it. */
  private absenceOfResult(before: BaselineTest, isWholeRun: boolean): Loss[] {
    const { reach } = this;
    if (!reach.covers(before)) return [];
    if (before.knownFrom === 'results-and-file' && reach.isDeleted(before.file)) return [{ kind: 'removed' }];
    if (reach.isExcluded(before.file)) return [{ kind: 'narrowed', detail: 'an "exclude" option names its file' }];
    return isWholeRun && reach.shouldRun(before) ? [{ kind: 'not-run' }] : [];
  }

  private lossesOf(before: BaselineTest, after: Entry): Loss[] {
    if (after.classification.kind === 'not-security') return [{ kind: 'lost-verdict' }];
    const { outcome } = after;
    const isMissing =
      !after.test.declaredSkip &&
      (outcome.kind === 'not-run' ? !outcome.leftOut : outcome.kind === 'no-results' && this.reach.expectsResults);
    const changes = [checkChange(before, after.test), rowChange(before, after.test, this.reach.isWhole)].filter(
      (each) => each !== undefined,
    );
    const change = changes.find(({ kind }) => kind !== 'changed') ?? changes[0];
    const fewer = change?.kind !== 'lost-rows' && this.reach.shouldRun(before) && caseChange(before, after);
    return [
      ...(change ? [change] : []),
      ...(fewer ? [fewer] : []),
      ...(before.ran && isMissing && this.reach.shouldRun(before) ? [{ kind: 'not-run' as const }] : []),
    ];
  }
}
