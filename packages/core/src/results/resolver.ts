/** From a reference to a test. Every way in is indexed, and what stays ambiguous is said to be so. */
import type { DiscoveredTest } from '../model/facts.ts';
import { type Finder, NO_TEST, type Resolution, type Resolver } from '../model/reference.ts';
import type { TestCase } from '../model/test-case.ts';
import { selectorIndex } from './selectors.ts';
import { successors } from './successors.ts';

/** Without `finders`, as for stored reports, it knows no runner's names. */
export function createResolver(tests: readonly TestCase[], finders: readonly (() => Finder)[] = []): Resolver {
  const ask = (count: number, question: (finder: Finder) => Resolution[]): Resolution[] => {
    const answers = finders.map((finder) => question(finder()));
    return Array.from({ length: count }, (_, at) => reconcile(answers.map((answer) => answer[at] ?? NO_TEST)));
  };
  return {
    named: (from) => ask(from.references.length, (finder) => finder.named(from)),
    titled: (references) => ask(references.length, (finder) => finder.titled(references)),
    selected: selectorIndex(tests),
    successors: (earlier, plain) => successors(earlier, tests, plain),
  };
}

function testsOf(resolution: Resolution): readonly DiscoveredTest[] {
  if (resolution.kind === 'test') return [resolution.test];
  return resolution.kind === 'outside' ? [] : resolution.kind === 'doubt' ? resolution.suspects : resolution.tests;
}

/** JUnit XML does not say which platform wrote it. If two have a claim, neither has the result. */
function reconcile(answers: Resolution[]): Resolution {
  const claims = answers.filter((answer) => answer.kind !== 'doubt' || answer.suspects.length > 0);
  if (claims.length > 1) return { kind: 'doubt', suspects: claims.flatMap(testsOf), remote: [] };
  if (claims[0]) return claims[0];
  if (answers.every((answer) => answer === NO_TEST)) return NO_TEST;
  const remote = answers.flatMap((answer) =>
    answer.kind === 'doubt' && answer.remote.length > 0 ? [answer.remote] : [],
  );
  return { kind: 'doubt', suspects: [], remote: remote.length > 1 ? remote.flat() : (remote[0] ?? []) };
}
