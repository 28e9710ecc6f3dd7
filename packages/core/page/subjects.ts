/** Tests, guards and controls as things to decide about, and the override entries that say a decision. */
import type { Pending } from '../src/decisions/desk.ts';
import type { Decision, Target } from '../src/model/decision.ts';
import { memoize } from '../src/support/collections.ts';
import { detailOf, type Guard, guardById, recordedOn, report, type Test, testById } from './report.ts';

export interface Subject {
  key: string;
  kind: 'test' | 'guard' | 'control';
  name: string;
  target: Target;
  /** A decision on another version of it has lapsed. */
  version?: string;
  /** What the override file says of it. */
  recorded: Decision[];
  test?: Test;
  guard?: Guard;
}

export const keyOfTest = ({ id }: Test): string => `test ${id}`;

const applied = (isAbout: (row: (typeof report.register)[number]) => boolean): Decision[] =>
  report.register.flatMap((row) => (row.isApplied && isAbout(row) ? row.decision : []));

/** Undefined for what another report has. */
export const subjectOf = memoize((key: string): Subject | undefined => {
  const [, kind, id = ''] = /^(\w+) (.*)/.exec(key) ?? [];
  const test = kind === 'test' ? testById.get(id) : undefined;
  const guard = kind === 'guard' ? guardById.get(id) : undefined;
  if (test) {
    const { target, testHash } = detailOf(test);
    return {
      key,
      kind: 'test',
      test,
      name: test.method || '(no title)',
      target: { fqcn: test.fqcn || undefined, method: test.method, ...target },
      version: testHash,
      recorded: recordedOn(test),
    };
  }
  if (guard)
    return {
      key,
      kind: 'guard',
      guard,
      name: guard.code,
      target: { guardId: id },
      recorded: applied((row) => row.guard === guard.index),
    };
  return kind === 'control'
    ? { key, kind, name: id, target: { control: id }, recorded: applied((row) => row.control === id) }
    : undefined;
});

export function dayAfter(days: number): string {
  const now = new Date();
  return new Date(now.getTime() + (days * 24 * 60 - now.getTimezoneOffset()) * 60_000).toISOString().slice(0, 10);
}

export function pendingFor({ key, target, version, test }: Subject, decision: Decision): Pending {
  // What lowers scrutiny was judged on this source, and lapses when that changes. So does a decision that renews one.
  const { checks, accept, securityRelevant } = decision;
  const lowers = checks === 'sound' || !!accept || (securityRelevant === false && test?.verdict !== 'not-security');
  const testHash =
    lowers || (test && detailOf(test).decisions?.some((at) => report.register[at]?.isHashed)) ? version : undefined;
  return { subject: key, version, madeOn: report.id, entry: { ...target, ...decision, testHash, date: dayAfter(0) } };
}
