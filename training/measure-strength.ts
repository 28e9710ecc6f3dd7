/**
 * Compares `check_strength` with the tests that are model-labelled as hollow or pinned.
 * Usage: tsx training/measure-strength.ts CHECKOUTS LABELS.jsonl [--misses]
 */
import { readFileSync } from 'node:fs';
import { strengthOf } from '../packages/core/src/evidence/strength.ts';
import type { Place } from '../packages/core/src/model/test-case.ts';
import { groupBy } from '../packages/core/src/support/collections.ts';
import { share } from './figures.ts';
import { placeOf } from './labels.ts';
import { checkoutOf, scanCheckout } from './repositories.ts';

interface MockLabel extends Place {
  repo: string;
  verdict: 'hollow' | 'pinned';
  clear: boolean;
}

const [checkouts, file, misses] = process.argv.slice(2);
if (!checkouts || !file) throw new Error('Usage: tsx training/measure-strength.ts CHECKOUTS LABELS.jsonl [--misses]');

const labels = readFileSync(file, 'utf8')
  .split('\n')
  .filter(Boolean)
  .map((line) => JSON.parse(line) as MockLabel);
const pairs = [...groupBy(labels, ({ repo }) => repo)].flatMap(([repo, ofRepo]) => {
  const tests = new Map(
    scanCheckout(checkoutOf(checkouts, repo)).map(({ test }) => [placeOf({ repo, ...test }), test]),
  );
  return ofRepo.map((label) => {
    const test = tests.get(placeOf(label));
    return { ...label, test, isCalled: !!test && strengthOf(test) === 'hollow', isHollow: label.verdict === 'hollow' };
  });
});

for (const { test, isCalled, isHollow, verdict, clear, ...place } of misses ? pairs : [])
  if (isCalled !== isHollow)
    console.log(
      placeOf(place),
      verdict,
      clear ? 'clear' : 'unclear',
      JSON.stringify(test?.checks.map(({ why, shows }) => why ?? shows)),
    );
const called = pairs.filter(({ isCalled }) => isCalled);
const hollow = pairs.filter(({ isHollow }) => isHollow);
const pinned = pairs.filter(({ isHollow, clear }) => clear && !isHollow);
console.log(`${pairs.length} labels, ${hollow.length} hollow
Called hollow, and so labelled: ${share(called, ({ isHollow }) => isHollow)}
Hollow ones found: ${share(hollow, ({ isCalled }) => isCalled)}
Clearly pinned ones called hollow: ${share(pinned, ({ isCalled }) => isCalled)}`);
