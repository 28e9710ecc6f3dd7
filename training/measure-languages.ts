/**
 * Measures Kotlin, Python and Go on the repositories of `languages/`, which the classifier was not trained on.
 * ORACLES holds OWNER+NAME.tsv, with the file and line of each test as another parser finds it.
 * Usage: tsx training/measure-languages.ts CHECKOUTS ORACLES [LANGUAGE] [guiding|held-out] [--misses]
 */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import Papa from 'papaparse';
import { countChecks } from '../packages/core/src/evidence/strength.ts';
import type { Language } from '../packages/core/src/model/languages.ts';
import { groupBy } from '../packages/core/src/support/collections.ts';
import { f1, shapeOf, share } from './figures.ts';
import { placeOf, readLabels } from './labels.ts';
import { checkoutOf, scanCheckout } from './repositories.ts';

const [checkouts, oracles, ...words] = process.argv.slice(2);
if (!checkouts || !oracles)
  throw new Error(
    'Usage: tsx training/measure-languages.ts CHECKOUTS ORACLES [LANGUAGE] [guiding|held-out] [--misses]',
  );

const FOLDER = join(import.meta.dirname, 'languages');
const table = <T>(path: string, header: boolean): T[] =>
  Papa.parse<T>(readFileSync(path, 'utf8'), { header, delimiter: '\t', quoteChar: '\0', skipEmptyLines: true }).data;
const show = (line: string): void => {
  if (words.includes('--misses')) console.log(line);
};

const labels = groupBy(readLabels(FOLDER), ({ repo }) => repo);
const measured = table<{ language: Language; repo: string; use: string }>(join(FOLDER, 'repositories.tsv'), true)
  .filter(({ language, use }) => words.every((word) => [language, use, '--misses'].includes(word)))
  .map(({ language, repo, use }) => {
    const entries = scanCheckout(checkoutOf(checkouts, repo), language);
    const found = new Map(entries.map((entry) => [placeOf({ repo, ...entry.test }), entry]));
    const expected = new Set(
      table<string[]>(`${checkoutOf(oracles, repo)}.tsv`, false).map(([file = '', line]) =>
        placeOf({ repo, file, line: Number(line) }),
      ),
    );
    for (const place of expected) if (!found.has(place)) show(`missing ${place}`);
    for (const place of found.keys()) if (!expected.has(place)) show(`extra ${place}`);
    const pairs = (labels.get(repo) ?? []).map(({ outcome = 0, interaction = 0, ...label }) => {
      const entry = found.get(placeOf(label));
      const labelled = shapeOf({ outcome, interaction });
      const counted = shapeOf(entry && countChecks(entry.test));
      if (labelled !== counted) show(`shape ${placeOf(label)} labelled ${labelled}, counted ${counted}`);
      return { ...label, agrees: labelled === counted, isSaid: entry?.classification.kind === 'security' };
    });
    return {
      group: `${language}, ${use}`,
      pairs,
      areFound: [...expected].map((place) => found.has(place)),
      areExpected: [...found.keys()].map((place) => expected.has(place)),
    };
  });

for (const [group, all] of groupBy(measured, (each) => each.group)) {
  const pairs = all.flatMap((each) => each.pairs);
  const score = (some: typeof pairs): string =>
    f1(
      some,
      ({ security }) => security,
      ({ isSaid }) => isSaid,
    ).toFixed(3);
  console.log(`${group}
  Found of the oracle's: ${share(
    all.flatMap(({ areFound }) => areFound),
    Boolean,
  )}
  In the oracle, of those found: ${share(
    all.flatMap(({ areExpected }) => areExpected),
    Boolean,
  )}
  Shapes agree: ${share(pairs, ({ agrees }) => agrees)}
  Security F1: ${score(pairs)}; on clear labels ${score(pairs.filter(({ clear }) => clear))}`);
}
