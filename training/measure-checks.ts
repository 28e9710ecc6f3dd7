/**
 * Compares the counted checks with the labels that have counts, in the repositories that are checked out.
 * Usage: tsx training/measure-checks.ts CHECKOUTS [--misses]
 */
import { existsSync } from 'node:fs';
import { type CheckCounts, countChecks, PLACEBO_SCORE } from '../packages/core/src/evidence/strength.ts';
import { groupBy } from '../packages/core/src/support/collections.ts';
import { f1, shapeOf, share } from './figures.ts';
import { placeOf, readLabels } from './labels.ts';
import { checkoutOf, readRepositories, scanCheckout } from './repositories.ts';

const [checkouts, misses] = process.argv.slice(2);
if (!checkouts) throw new Error('Usage: tsx training/measure-checks.ts CHECKOUTS [--misses]');

const isPlacebo = (counts?: CheckCounts): boolean =>
  !!counts && counts.interaction / (counts.interaction + counts.outcome) >= PLACEBO_SCORE;

const labels = groupBy(
  readLabels().filter(({ outcome }) => outcome !== undefined),
  ({ repo }) => repo,
);
const pairs = readRepositories().flatMap(({ repo, language }) => {
  const ofRepo = labels.get(repo);
  if (!ofRepo || !existsSync(checkoutOf(checkouts, repo))) return [];
  const tests = new Map(
    scanCheckout(checkoutOf(checkouts, repo), language).map(({ test }) => [placeOf({ repo, ...test }), test]),
  );
  return ofRepo.map(({ outcome = 0, interaction = 0, ...label }) => {
    const test = tests.get(placeOf(label));
    return { place: placeOf(label), labelled: { outcome, interaction }, counted: test && countChecks(test) };
  });
});

for (const { place, labelled, counted } of misses ? pairs : [])
  if (shapeOf(labelled) !== shapeOf(counted) || isPlacebo(labelled) !== isPlacebo(counted))
    console.log(place, JSON.stringify({ labelled, counted }));
const checked = pairs.filter(({ labelled }) => shapeOf(labelled) !== 'none');
console.log(`${pairs.length} labels
Shapes agree: ${share(pairs, ({ labelled, counted }) => shapeOf(labelled) === shapeOf(counted))}
Placebo F1: ${f1(
  pairs,
  ({ labelled }) => isPlacebo(labelled),
  ({ counted }) => isPlacebo(counted),
).toFixed(3)}
Wrongly said to have no checks: ${share(checked, ({ counted }) => shapeOf(counted) === 'none')}`);
