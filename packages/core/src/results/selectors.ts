/** Finds tests by the names that this tool's own outputs give them. It also serves for tests that no longer exist. */

import { formerNames } from '../config/java-tool.ts';
import type { Selector } from '../model/reference.ts';
import type { TestCase } from '../model/test-case.ts';
import { append, groupBy, memoize, once } from '../support/collections.ts';
import { globTest, isGlob } from '../support/globs.ts';

type Named = Pick<TestCase, 'id' | 'fqcn' | 'file' | 'method'> & { sourceRoot?: string };

/** Runners write nested classes as `Outer$Inner` or `Outer+Inner`. */
const classKey = (fqcn: string): string => fqcn.replace(/[$+]/g, '.');

export function selectorIndex<T extends Named>(tests: readonly T[]): (selector: Selector) => readonly T[] {
  const indexBy = (keyOf: (test: T) => string, isPath: boolean): ((key: string) => T[]) => {
    const groups = once(() => groupBy(tests, keyOf));
    return memoize((key: string) => {
      const literal = groups().get(key);
      if (literal ?? !isGlob(key)) return literal ?? [];
      const matches = globTest(key, isPath);
      return [...groups()].flatMap(([name, members]) => (matches(name) ? members : []));
    });
  };
  const inClass = indexBy(({ fqcn }) => classKey(fqcn), false);
  const inFile = indexBy(({ file }) => file, true);
  const filesOf = memoize((file: string) => new Set(inFile(file)));
  const byMethod = memoize((members: readonly T[]) => groupBy(members, ({ method }) => method.trim()));

  const named = (members: readonly T[], method: string): readonly T[] => {
    const names = method.endsWith('()') ? [method, method.slice(0, -2)] : [method];
    const literal = names.flatMap((name) => byMethod(members).get(name) ?? []);
    if (literal.length > 0 || !isGlob(method)) return literal;
    const matches = globTest(method, false);
    return members.filter((test) => matches(test.method.trim()));
  };

  const byFormerName = once(() => {
    const index = new Map<string, T[]>();
    for (const test of tests) for (const name of formerNames(test.fqcn, test.sourceRoot)) append(index, name, test);
    return index;
  });

  return ({ fqcn, file, method, testId }) => {
    const among = (members: readonly T[]): T[] =>
      (method === undefined ? members : named(members, method)).filter(
        (test) => (file === undefined || filesOf(file).has(test)) && (testId === undefined || test.id === testId),
      );
    if (fqcn === undefined) return among(file === undefined ? tests : inFile(file));
    const found = among(inClass(classKey(fqcn)));
    if (found.length > 0) return found;
    // A former name must not spread to namesakes.
    const former = among(byFormerName().get(fqcn) ?? []);
    return former.every(
      (test) => test.file === former[0]?.file && (method === undefined || test.fqcn === former[0].fqcn),
    )
      ? former
      : [];
  };
}
