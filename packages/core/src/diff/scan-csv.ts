import { UsageError } from '../support/errors.ts';
import { readSheet } from '../support/sheet.ts';
import { NOT_UTF8 } from '../support/text.ts';

export interface ScanTable {
  columns: string[];
  rows: Record<string, string>[];
  /** Names the first cell that was saved in another encoding, which makes its test look renamed. */
  damage?: string;
}

const HEADER = /^(?=.*\bfqcn\b)(?=.*\bmethod\b).*$/im;

/** Reads this tool's CSV or the Java tool's, also after a spreadsheet saved it. */
export function readScanCsv(written: string, name: string): ScanTable {
  const sheet = readSheet(written, name, HEADER);
  if (!sheet) throw new UsageError(`${name} is not a scan's CSV: no line names the columns fqcn and method.`);
  const { columns } = sheet;
  if (!columns.includes('fqcn') || !columns.includes('method'))
    throw sheet.refusal(sheet.headerNumber, 'the columns fqcn and method are not separate');
  const damage: string[] = [];
  const rows = sheet.rows.map(({ number, cells: row }) => {
    const damaged = [row.fqcn, row.method, row.tags, row.display_name].find((cell) => cell?.includes('\ufffd'));
    if (damaged) damage.push(`${name}, row ${number}: "${damaged}" ${NOT_UTF8}. Save the file as "CSV UTF-8".`);
    // A test's title may be empty, but then its row still has a count of lines.
    if (!row.method && (!row.fqcn || !row.loc || /^(sum|total)/i.test(row.fqcn)))
      throw sheet.refusal(number, 'it names no test');
    return row;
  });
  return { columns, rows, damage: damage[0] };
}
