import { compareScans } from '../diff/delta.ts';
import { readScanCsv, type ScanTable } from '../diff/scan-csv.ts';
import type { Log } from '../support/terminal.ts';
import { oneLine, readUserFile } from '../support/text.ts';

const read = (path: string): ScanTable => readScanCsv(readUserFile(path, 'CSV'), path);

export function diffFiles(earlier: string, later: string, log: Log): string {
  const before = read(earlier);
  const after = read(later);
  for (const { damage } of [before, after]) if (damage) log.warn(oneLine(damage));
  return compareScans(before, after).text;
}
