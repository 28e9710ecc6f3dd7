/** Knows a test again at a later revision. */
import { nameOf } from '../languages/index.ts';
import type { EarlierTest } from '../model/reference.ts';
import type { TestCase } from '../model/test-case.ts';
import { groupBy, unique } from '../support/collections.ts';

type Likeness = (test: EarlierTest) => string | undefined;

const lastTitle = ({ method }: EarlierTest): string => method.split(' > ').at(-1) ?? '';

/** Surest first. A rename keeps the body, or at least its shape; a move keeps the name. */
const LIKENESSES: Likeness[] = [
  // Among tests of one title, ids follow the order, so an unchanged body decides first.
  (test) => `${test.file} ${test.fqcn} ${test.method} ${test.bodyHash}`,
  (test) => test.id,
  (test) => `${lastTitle(test)} ${test.bodyHash}`,
  (test) => `${test.file} ${test.bodyHash}`,
  (test) => test.shapeHash && `${lastTitle(test)} ${test.shapeHash}`,
  (test) => test.bodyHash,
  (test) => test.shapeHash && `${test.file} ${test.shapeHash}`,
  (test) => test.shapeHash,
  (test) => `${test.file} ${lastTitle(test)}`,
  nameOf,
];

export function successors<T extends EarlierTest>(earlier: readonly T[], tests: readonly TestCase[]): Map<T, TestCase> {
  const pairs = new Map<T, TestCase>();
  const taken = new Set<TestCase>();
  const pair = (lost: readonly T[], added: readonly TestCase[], likeness: Likeness): void => {
    // A leftover result must not stand in for a test whose source is gone.
    const keyOf: Likeness = (test) => (test.knownFrom && likeness(test) ? `\n${likeness(test) ?? ''}` : likeness(test));
    const alike = groupBy(added.filter((test) => !taken.has(test)).reverse(), keyOf);
    alike.delete(undefined);
    for (const before of lost.filter((each) => !pairs.has(each))) {
      const candidates = alike.get(keyOf(before)) ?? [];
      const isOther = ({ id }: TestCase): boolean => likeness !== LIKENESSES[0] && !!before.lookalikes?.includes(id);
      const at = candidates.findLastIndex((test) => !isOther(test));
      const [match] = at < 0 ? [] : candidates.splice(at, 1);
      if (!match) continue;
      pairs.set(before, match);
      taken.add(match);
    }
  };
  for (const likeness of LIKENESSES) pair(earlier, tests, likeness);

  // An IDE renames a class, its file and its fields at once, and leaves the tests' own names.
  const [today, before] = [new Set(tests.map(({ file }) => file)), new Set(earlier.map(({ file }) => file))];
  pair(
    earlier.filter(({ file }) => !today.has(file)),
    tests.filter(({ file }) => !before.has(file)),
    lastTitle,
  );
  return pairs;
}

/** For each of `kept`, the ids of the `others` that could later be taken for it. */
export function lookalikesOf(kept: readonly TestCase[], others: readonly TestCase[]): string[][] {
  const indexes = [...LIKENESSES, lastTitle].map((likeness) => ({ likeness, alike: groupBy(others, likeness) }));
  return kept.map((test) =>
    unique(
      indexes.flatMap(({ likeness, alike }) => {
        const key = likeness(test);
        return key === undefined ? [] : (alike.get(key) ?? []).map(({ id }) => id);
      }),
    ).sort(),
  );
}
