/** Knows a test again at a later revision. */
import { nameOf } from '../languages/index.ts';
import type { EarlierTest } from '../model/reference.ts';
import type { TestCase } from '../model/test-case.ts';
import { groupBy } from '../support/collections.ts';

type Likeness = (test: EarlierTest) => string | undefined;

const lastTitle = ({ method }: EarlierTest): string => method.split(' > ').at(-1) ?? '';

/** Surest first. Among tests of one title, ids follow the order, so an unchanged body decides first. */
const IDENTITIES: Likeness[] = [
  (test) => `${test.file} ${test.fqcn} ${test.method} ${test.bodyHash}`,
  (test) => test.id,
];

/** A rename keeps the body, or at least its shape. */
const BODIES: Likeness[] = [
  (test) => `${lastTitle(test)} ${test.bodyHash}`,
  (test) => `${test.file} ${test.bodyHash}`,
  (test) => test.shapeHash && `${lastTitle(test)} ${test.shapeHash}`,
  (test) => test.bodyHash,
  (test) => test.shapeHash && `${test.file} ${test.shapeHash}`,
  (test) => test.shapeHash,
];

/** A move keeps the name. */
const NAMES: Likeness[] = [(test) => `${test.file} ${lastTitle(test)}`, nameOf];

/** `plain` are the ids of the tests that are no security tests today. Only its own body makes one of those a security test's successor. */
export function successors<T extends EarlierTest>(
  earlier: readonly T[],
  tests: readonly TestCase[],
  plain: ReadonlySet<string> = new Set(),
): Map<T, TestCase> {
  const pairs = new Map<T, TestCase>();
  const taken = new Set<TestCase>();
  const pair = (
    lost: readonly T[],
    added: readonly TestCase[],
    likeness: Likeness,
    mayBePlain: (before: T) => boolean,
  ): void => {
    const open = lost.filter((each) => !pairs.has(each));
    if (open.length === 0) return;
    // A leftover result must not stand in for a test whose source is gone.
    const keyOf: Likeness = (test) => (test.knownFrom && likeness(test) ? `\n${likeness(test) ?? ''}` : likeness(test));
    const alike = groupBy(added.filter((test) => !taken.has(test)).reverse(), keyOf);
    alike.delete(undefined);
    for (const before of open) {
      const candidates = alike.get(keyOf(before)) ?? [];
      const at = candidates.findLastIndex(({ id }) => mayBePlain(before) || !plain.has(id));
      const [match] = at < 0 ? [] : candidates.splice(at, 1);
      if (!match) continue;
      pairs.set(before, match);
      taken.add(match);
    }
  };
  const wasPlain = ({ verdict }: T): boolean => !verdict;
  for (const likeness of IDENTITIES) pair(earlier, tests, likeness, () => true);
  for (const likeness of BODIES) pair(earlier, tests, likeness, ({ hasTwin }) => !hasTwin);
  for (const likeness of NAMES) pair(earlier, tests, likeness, wasPlain);

  // An IDE renames a class, its file and its fields at once, and leaves the tests' own names.
  const today = new Set(tests.map(({ file }) => file));
  const before = new Set(earlier.map(({ file }) => file));
  pair(
    earlier.filter(({ file }) => !today.has(file)),
    tests.filter(({ file }) => !before.has(file)),
    lastTitle,
    wasPlain,
  );
  return pairs;
}

/** Tells whether one of `others` has a test's body, and could later be taken for it. */
export function twinTest(others: readonly TestCase[]): (test: TestCase) => boolean {
  const bodies = new Set(others.flatMap(({ bodyHash, shapeHash }) => [bodyHash, shapeHash ?? bodyHash]));
  return ({ bodyHash, shapeHash = bodyHash }) => bodies.has(bodyHash) || bodies.has(shapeHash);
}
