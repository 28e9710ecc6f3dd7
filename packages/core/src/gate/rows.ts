/** Whether a table still has the rows that it had. The baseline keeps their number and their sum, and so stays short. */
import { casesOf, missingCases, statusOf } from '../evidence/status.ts';
import type { Entry, Regression } from '../model/atlas.ts';
import type { BaselineTest, RowSum } from '../model/baseline.ts';
import { ROW_DIGEST_LENGTH, type Rows, type TestCase } from '../model/test-case.ts';
import { plural } from '../support/text.ts';

const MODULUS = 16 ** ROW_DIGEST_LENGTH;
/** Few enough that no choice of rows gives the sum by chance. */
const MOST_CHOICES = 200_000;

const valuesOf = (rows: Rows): number[] => rows.map((digest) => parseInt(digest, 16));
const plus = (a: number, b: number): number => (a + b) % MODULUS;

export const sumOf = (rows: Rows): RowSum => ({
  count: rows.length,
  sum: valuesOf(rows).reduce(plus, 0),
  repeated: rows.length - new Set(rows).size || undefined,
});

/** Whether some of the rows are new, and the others are the earlier ones. Where too many are scattered to tell, they count as changed. */
export function keepsRows(before: RowSum, rows: Rows): boolean {
  const values = valuesOf(rows);
  const count = rows.length - before.count;
  const added = plus(sumOf(rows).sum, MODULUS - before.sum);
  if (count <= 0) return count === 0 && added === 0;

  const totals = [0];
  for (const value of values) totals.push(plus(totals.at(-1) ?? 0, value));
  const areAdjacent = totals.some((total, at) => totals[at + count] === plus(total, added));

  let choices = 0;
  const canChoose = (from: number, left: number, sum: number): boolean => {
    if (left === 0) return sum === added;
    for (let at = from; at <= values.length - left && choices++ < MOST_CHOICES; at++)
      if (canChoose(at + 1, left - 1, plus(sum, values[at] ?? 0))) return true;
    return false;
  };
  return areAdjacent || (count < 100 && canChoose(0, count, 0));
}

/** `seesAllHeirs` is false for a scan of one module, as subclasses may lie in another. */
export function rowChange(
  before: BaselineTest,
  { rows, heirs = 0 }: TestCase,
  seesAllHeirs: boolean,
): Pick<Regression, 'kind' | 'detail'> | undefined {
  if (before.heirs && heirs < before.heirs && seesAllHeirs)
    return {
      kind: 'lost-rows',
      detail: `was inherited ${plural(before.heirs, 'time')} in the baseline, and is now ${plural(heirs, 'time')}`,
    };
  if (!before.rows?.count) return undefined;
  if (!rows)
    return { kind: 'changed', detail: `Its ${plural(before.rows.count, 'row')} can no longer be read in its file` };
  if (rows.length < before.rows.count)
    return {
      kind: 'lost-rows',
      detail: `had ${plural(before.rows.count, 'row')} in the baseline, and has ${rows.length} now`,
    };
  if (keepsRows(before.rows, rows)) return undefined;
  const distinct = new Set(rows).size;
  return distinct < before.rows.count - (before.rows.repeated ?? 0)
    ? {
        kind: 'lost-rows',
        detail: `had ${plural(before.rows.count, 'row')} in the baseline, and has ${distinct} different ones now`,
      }
    : { kind: 'changed', detail: 'A row of its table has other values' };
}

/** Undefined for a test that has only one. */
export function executedCases({ outcome }: Entry): number | undefined {
  if (outcome.kind !== 'matched') return undefined;
  const cases = casesOf(outcome.executions.filter(({ status }) => status !== 'skipped' && status !== 'todo'));
  return cases > 1 || (cases === 1 && (outcome.expected ?? outcome.executions.length) > 1) ? cases : undefined;
}

/** Fewer of its rows and subclasses were executed, in a run that was meant to include them all. */
export function caseChange(before: BaselineTest, after: Entry): Pick<Regression, 'kind' | 'detail'> | undefined {
  const { outcome, runs = [] } = after;
  if (outcome.kind !== 'matched' || outcome.leftOut || !before.ran) return undefined;
  // Each of several runs may have had some of them.
  if (before.runs.length > 1 && !before.runs.every((run) => runs.includes(run))) return undefined;
  // A new failure or skip is a finding already.
  const status = statusOf(after);
  const isReported =
    (status === 'failed' || status === 'skipped') &&
    !before.known.includes(`security-test/${status}`) &&
    !after.accepted;
  const now = executedCases(after) ?? Number(status !== 'skipped' && status !== 'todo');
  const then = before.cases ?? (missingCases(outcome) > 0 ? outcome.expected : undefined) ?? 0;
  return now < then && !isReported
    ? { kind: 'fewer-cases', detail: `ran only ${now} of its ${then} cases, which ran in the baseline` }
    : undefined;
}
