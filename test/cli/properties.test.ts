import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { render, scan } from '../../dist/core.js';
import { readScanCsv } from '../../packages/core/src/diff/scan-csv.ts';
import { mergeEvidence } from '../../packages/core/src/stored/merge.ts';
import { JUPITER } from '../support/java-cases.ts';
import { parseCsv, Project, ROOT } from '../support/project.ts';
import { CASES } from '../support/runner-cases.ts';
import { LOGIN } from '../support/suites.ts';

// METHODATLAS_CAMPAIGN=N makes these N times as long, from another seed.
const campaign = Number(process.env.METHODATLAS_CAMPAIGN ?? 1);
fc.configureGlobal({ seed: campaign, numRuns: 150 * campaign });

const SOURCES = Object.entries({
  ...JUPITER,
  'Tests.cs': readFileSync(join(ROOT, 'examples/dotnet/DocumentsTests.cs'), 'utf8'),
  'cases.test.js': CASES,
  'login.test.tsx': LOGIN,
});
const project = new Project();
const scanOne = (file: string, text: string) => scan([project.write({ [file]: text }).path(file)], { noCache: true });

it('gives rows or a named problem for any mutated source, never a fault of its own', async () => {
  const pieces = [
    ...'(){}[]<>"\'`\\@#$.,;=\n\0',
    '=>',
    '/*',
    '${',
    '#if A\n',
    '@Test',
    '[Fact]',
    'it(',
    'class ',
    '😀',
  ];
  const edits = fc.array(fc.tuple(fc.nat(), fc.nat(20), fc.constantFrom('', ...pieces)), { maxLength: 5 });
  await fc.assert(
    fc.asyncProperty(fc.constantFrom(...SOURCES), edits, async ([file, source], changes) => {
      const text = changes.reduce((text, [place, length, piece]) => {
        const at = place % (text.length + 1);
        return text.slice(0, at) + piece + text.slice(at + length);
      }, source);
      const atlas = await scanOne(file, text);
      for (const { message } of atlas.diagnostics)
        expect(message).not.toMatch(/Cannot read|is not (a function|iterable)/);
      for (const { test } of atlas.entries) expect(test.endLine).toBeLessThanOrEqual(text.split('\n').length);
      expect(parseCsv(render(atlas))).toHaveLength(atlas.entries.length);
    }),
  );
});

it('reads back from its CSV the titles that it wrote, and lets none start a formula', async () => {
  const title = fc
    .string({ unit: fc.constantFrom(...'ab é😀,;"\n\t=+-#|'), minLength: 1 })
    .filter((text) => text === text.trim());
  await fc.assert(
    fc.asyncProperty(fc.array(title, { minLength: 1 }), async (titles) => {
      const csv = render(
        await scanOne('titles.test.js', titles.map((text) => `it(${JSON.stringify(text)}, f);`).join('\n')),
      );
      expect(readScanCsv(csv, 'CSV').rows.map(({ method }) => method)).toEqual(titles);
      expect(
        parseCsv(csv)
          .flatMap(Object.values)
          .filter((cell) => /^[=+\-@\t]/.test(cell)),
      ).toEqual([]);
    }),
  );
});

it('merges to the same result in any order', async () => {
  const whole = await scanOne('merged.test.js', LOGIN);
  const status = fc.constantFrom('passed', 'failed', 'skipped', 'flaky', 'not-run', 'no-results');
  const part = fc.array(status, { minLength: 4, maxLength: 4 }).map((statuses) => ({
    ...whole,
    entries: whole.entries.map((entry, index) => ({
      ...entry,
      outcome: statuses[index].includes('-')
        ? { kind: statuses[index] }
        : { kind: 'matched', executions: [{ name: 'run', status: statuses[index] }] },
    })),
  }));
  const orders = fc
    .array(part, { minLength: 2, maxLength: 5 })
    .chain((parts) => fc.tuple(fc.constant(parts), fc.shuffledSubarray(parts, { minLength: parts.length })));
  fc.assert(
    fc.property(orders, ([one, other]) => void expect(mergeEvidence(other, '1')).toEqual(mergeEvidence(one, '1'))),
  );
});

it('keeps ids when lines are added', async () => {
  const ids = async (file: string, text: string) => (await scanOne(file, text)).entries.map(({ test }) => test.id);
  await fc.assert(
    fc.asyncProperty(fc.constantFrom(...SOURCES), fc.array(fc.boolean()), async ([file, source], isAdded) => {
      let end = 0;
      const longer = source.replace(/[;{}]\n/g, (found) => (isAdded[end++] ? `${found}\n// added\n` : found));
      expect(await ids(file, longer)).toEqual(await ids(file, source));
    }),
    { numRuns: 40 * campaign },
  );
});
