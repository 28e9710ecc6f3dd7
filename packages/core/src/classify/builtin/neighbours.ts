/** What the other tests of a file say of each one. */
import { compareText } from '../../support/text.ts';
import { ANY, KIN, OWN, type Signal } from './signals.ts';
import type { Term } from './terms.ts';

/** A word of the file, and the share of its tests that have it. */
export interface Kin extends Signal {
  share: number;
}

const LEAST_KIN_SHARE = 0.1;
/** The words of a single test say nothing of its neighbours. */
const FEWEST_FOR_KIN = 2;
const MOST_OWN_SHARE = 0.25;
/** Among fewer tests, no word stands out. */
const FEWEST_FOR_OWN = 3;

/** Adds to each test's signals what sets it apart, and returns what they have in common. */
export function compareNeighbours(tests: readonly Signal[][]): Kin[] {
  const counts = new Map<Term, number>();
  for (const signals of tests)
    for (const { role, term } of signals) if (role === ANY) counts.set(term, (counts.get(term) ?? 0) + 1);
  const mostForOwn = tests.length < FEWEST_FOR_OWN ? 0 : Math.max(1, tests.length * MOST_OWN_SHARE);
  for (const signals of tests)
    for (const { term, shown, shownIn } of signals.filter(({ role }) => role === ANY))
      if ((counts.get(term) ?? 0) <= mostForOwn) signals.push({ role: OWN, term, shownIn, shown });
  // Sorted, so that the order of the tests changes no sum.
  return [...counts]
    .filter(([, count]) => count >= Math.max(FEWEST_FOR_KIN, tests.length * LEAST_KIN_SHARE))
    .map(([term, count]) => ({ role: KIN, term, shownIn: KIN, shown: '', share: count / tests.length }))
    .sort((a, b) => compareText(a.term.name, b.term.name));
}
