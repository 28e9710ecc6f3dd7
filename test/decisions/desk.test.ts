import fc from 'fast-check';
import { expect, it } from 'vitest';
import * as desks from '../../packages/core/src/decisions/desk.ts';
import { rulingOf } from '../../packages/core/src/decisions/ruling.ts';
import type { Decision } from '../../packages/core/src/model/decision.ts';
import { openOverrideFile } from '../../packages/core/src/overrides/file.ts';
import { record } from '../../packages/core/src/overrides/record.ts';
import { overridesText } from '../../packages/core/src/support/decisions.ts';

const TESTS = ['one', 'null'];
const KEYS: [queue: string, decision: Decision][] = [
  ['tests', { securityRelevant: true }],
  ['tests', { securityRelevant: true, tags: ['security', 'auth'] }],
  ['tests', { securityRelevant: true, tags: ['security', 'crypto'] }],
  ['tests', { securityRelevant: false }],
  ['tests', { securityRelevant: true, checks: 'sound' }],
  ['tests', { securityRelevant: true, checks: 'weak' }],
  ['tests', { accept: ['security-test/placebo'], expires: '2099-01-01' }],
  ...['A', 'B'].flatMap((id): [string, Decision][] => [
    [`control ${id}`, { securityRelevant: true, controls: [id] }],
    [`control ${id}`, { notControls: [id] }],
  ]),
];
const open = (text: string) => openOverrideFile('overrides.yaml', undefined, text);

/** A reviewer with a page, a browser's storage, a download and an override file. */
class Review {
  desk = desks.emptyDesk();
  file: string | undefined;
  /** The override file when the report in view was written. */
  reported: string | undefined;
  reports = 0;
  download: { text: string; shown: unknown } | undefined;

  static layers = (text: string | undefined, test: string) =>
    text ? (open(text).entries.filter(({ method }) => method === test) as Decision[]) : [];

  pending = (test: string) => (desks.pendingOn(this.desk).get(test) ?? []).map(({ entry }) => entry);
  ruling = (test: string) => rulingOf([...Review.layers(this.reported, test), ...this.pending(test)]);
  shown = () => TESTS.map(this.ruling);
  inForce = () => TESTS.map((test) => rulingOf(Review.layers(this.file, test)));

  decide(test: string, [queue, decision]: (typeof KEYS)[number], why: string | undefined) {
    if (why) this.desk = desks.withNote(this.desk, test, queue, why);
    const entry = { fqcn: 'a', method: test, ...decision };
    this.desk = desks.decide(this.desk, queue, test, [{ subject: test, entry, madeOn: String(this.reports) }]);
    const { securityRelevant, checks, controls = [], notControls = [] } = decision;
    const ruling = this.ruling(test);
    if (securityRelevant !== undefined) expect(ruling.securityRelevant).toBe(securityRelevant);
    if (securityRelevant === false) expect([ruling.checks, ruling.controls]).toEqual([undefined, []]);
    if (checks) expect(ruling.checks).toBe(checks);
    expect(ruling).toMatchObject({
      controls: expect.arrayContaining(controls),
      notControls: expect.arrayContaining(notControls),
    });
    if (why) expect(this.pending(test).at(-1)?.justification).toBe(why);
  }

  reload() {
    const before = this.shown();
    const isSameReport = this.reported === this.file;
    this.reported = this.file;
    const withAll = this.shown();
    this.desk = desks.withoutImported(JSON.parse(JSON.stringify(this.desk)), String(this.reports), (test) =>
      Review.layers(this.reported, test),
    );
    expect(this.shown()).toEqual(isSameReport ? before : withAll);
  }

  save() {
    const entries = desks.entriesOf(this.desk, () => true);
    this.download = entries.length > 0 ? { text: overridesText(entries), shown: this.shown() } : undefined;
  }

  /** The report in view is the one of the file, as a download of an outdated page says nothing of later imports. */
  import() {
    if (!this.download) return;
    const { entries } = open(this.download.text);
    this.file = record(this.file ? open(this.file) : undefined, entries).text;
    expect(this.inForce()).toEqual(this.download.shown);
    expect(record(open(this.file), entries).text).toBe(this.file);
    this.download = undefined;
    this.reports++;
    this.reload();
  }
}

const deciding = fc.record({
  test: fc.constantFrom(...TESTS),
  key: fc.constantFrom(...KEYS),
  why: fc.constantFrom(undefined, 'One reason.', 'Another: "this".'),
  isUndone: fc.constantFrom(false, false, false, true),
});
const action = fc.oneof(
  { arbitrary: deciding, weight: 3 },
  { arbitrary: fc.constantFrom('undo', 'remove', 'reload', 'save', 'import', 'import'), weight: 2 },
);

it('puts in force what was last shown, whatever is decided, undone, reloaded, downloaded and imported', () => {
  fc.assert(
    fc.property(fc.array(action, { maxLength: 30, size: 'max' }), (actions) => {
      const review = new Review();
      for (const each of actions) {
        if (typeof each === 'object') {
          const before = review.shown();
          review.decide(each.test, each.key, each.why);
          if (!each.isUndone) continue;
          review.desk = desks.undo(review.desk, each.key[0], () => true).desk;
          expect(review.shown()).toEqual(before);
        } else if (each === 'undo') review.desk = desks.undo(review.desk, 'tests', () => true).desk;
        else if (each === 'remove') {
          const [first] = [...desks.pendingOn(review.desk).values()].flat();
          if (first) review.desk = desks.withdraw(review.desk, 'list', first);
        } else review[each]();
      }
      review.save();
      review.import();
      expect(review.inForce()).toEqual(review.shown());
      expect(desks.entriesOf(review.desk, () => true)).toEqual([]);
    }),
    { seed: 1, numRuns: 150 * Number(process.env.METHODATLAS_CAMPAIGN ?? 1) },
  );
});
