import { compareScans } from '../diff/delta.ts';
import { readScanCsv } from '../diff/scan-csv.ts';
import { UsageError } from '../support/errors.ts';
import type { Log } from '../support/terminal.ts';
import { oneLine, readUserFile } from '../support/text.ts';

export function diffFiles(operands: readonly string[], log: Log): string {
  const [before, after] =
    operands.length === 2 ? operands.map((path) => readScanCsv(readUserFile(path, 'CSV'), path)) : [];
  if (!before || !after)
    throw new UsageError('The option -diff needs two files: methodatlas -diff BEFORE.csv AFTER.csv');
  for (const { damage } of [before, after]) if (damage) log.warn(oneLine(damage));
  return compareScans(before, after).text;
}
