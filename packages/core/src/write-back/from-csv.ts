/** What it takes to make the source agree with a CSV. */
import type { ScanTable } from '../diff/scan-csv.ts';
import type { Selector } from '../model/reference.ts';
import type { TestCase } from '../model/test-case.ts';
import { groupBy, narrow, unique } from '../support/collections.ts';
import { type Change, changeOf, lacking, LEAST_CONFIDENCE } from './change.ts';

type Row = ScanTable['rows'][number];

export interface CsvPlan {
  changes: Change[];
  /** Each names a test that only one side has. */
  mismatches: string[];
}

export const keyOf = ({ fqcn = '', method = '' }: Selector): string => `${fqcn}::${method}`;

/** `present` are tags in the source, which stay whole though they hold a comma. */
function wishOf(
  row: Row,
  promotes: boolean,
  present: readonly string[],
): { tags?: string[]; name?: string; isSuggested: boolean } {
  const confidence = Number(row.ai_confidence?.replace(',', '.') ?? '') || 1;
  const isPromoted = promotes && !/^false$/i.test(row.ai_security_relevant ?? '') && confidence >= LEAST_CONFIDENCE;
  const cell = (column: string): string | undefined =>
    [row[column], isPromoted ? row[`ai_${column}`] : ''].find(Boolean) ?? row[column];
  return {
    tags: cell('tags')
      ?.split(/\s*[;\n]\s*/)
      .flatMap((tag) => (present.includes(tag) ? tag : tag.split(/\s*,\s*/)))
      .filter(Boolean),
    isSuggested: isPromoted && !row.tags,
    name: cell('display_name'),
  };
}

export function changesFromCsv(
  { rows }: ScanTable,
  tests: readonly TestCase[],
  select: (selector: Selector) => readonly TestCase[],
  promotes: boolean,
): CsvPlan {
  const plan: CsvPlan = { changes: [], mismatches: [] };
  const mentioned = new Set<TestCase>();
  const meantBy = ({ fqcn, method = '', file, test_id: id }: Row): readonly TestCase[] =>
    narrow(
      select({ fqcn, method }).filter((test) => test.method.trim() === method),
      (test) => test.id === id,
      (test) => test.file === file,
    );
  const listed = rows.filter(({ known_from: from }) => from !== 'results').map((row) => ({ row, meant: meantBy(row) }));
  for (const same of groupBy(listed, ({ row, meant }) => meant.map(({ id }) => id).join() || keyOf(row)).values()) {
    const { row = {}, meant = [] } = same[0] ?? {};
    const wishes = same.map((each) =>
      wishOf(
        each.row,
        promotes,
        meant.flatMap(({ tags }) => tags),
      ),
    );
    const agree = unique(wishes.map((wish) => JSON.stringify(wish))).length === 1;
    // Rows may have been sorted, so their order says nothing. Namesakes that are as their rows say need no change.
    const states = meant.map(({ tags }) => tags.join()).sort();
    const areAsWished =
      wishes
        .map(({ tags = [] }) => tags.join())
        .sort()
        .join(';') === states.join(';');
    for (const test of meant) mentioned.add(test);
    if (meant.length === 0) plan.mismatches.push(`${keyOf(row)} is in the CSV, but not in the source`);
    else if (agree && same.length >= meant.length)
      for (const test of meant) {
        const { tags = test.tags, name, isSuggested } = wishes[0] ?? {};
        const add = lacking(tags, test.tags);
        plan.changes.push(
          ...changeOf({ test, add, remove: lacking(test.tags, tags), suggested: isSuggested ? add : [] }, name),
        );
      }
    else if (!areAsWished)
      plan.mismatches.push(
        `${keyOf(row)} has rows that differ or are too few, and no test_id tells its tests apart (scan with -details)`,
      );
  }
  for (const test of tests)
    if (!mentioned.has(test)) plan.mismatches.push(`${keyOf(test)} is in the source, but not in the CSV`);
  return plan;
}
