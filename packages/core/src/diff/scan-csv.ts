import Papa from 'papaparse';
import { UsageError } from '../support/errors.ts';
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
  const text = written.replace(/^\ufeff/, '').replace(/\r\n?/g, '\n');
  // Metadata lines, or a title that someone added, may stand above the header.
  const header = HEADER.exec(text);
  if (!header) throw new UsageError(`${name} is not a scan's CSV: no line names the columns fqcn and method.`);
  const linesAbove = text.slice(0, header.index).split('\n').length - 1;
  const delimiter = /[,;\t|]/.exec(header[0])?.[0] ?? ',';
  const { data, errors } = Papa.parse<string[]>(text.slice(header.index), { delimiter });
  const refuse = (row: number, cause: string): UsageError =>
    new UsageError(`${name}, row ${linesAbove + row + 1}: ${cause}.`);
  const [error] = errors;
  if (error) throw refuse(error.row ?? 0, error.message.toLowerCase());

  const columns = (data[0] ?? []).map((column) =>
    column
      .trim()
      .toLowerCase()
      .replace(/[\s-]+/g, '_'),
  );
  if (!columns.includes('fqcn') || !columns.includes('method'))
    throw refuse(0, 'the columns fqcn and method are not separate');
  const width = columns.findLastIndex(Boolean) + 1;
  const damage: string[] = [];
  const rows = data.flatMap((cells, index) => {
    const row = Object.fromEntries(columns.map((column, at) => [column, unguard(cells[at] ?? '').trim()]));
    // The header itself, repeated headers, and empty or comment rows.
    if (row.fqcn?.toLowerCase() === 'fqcn' || cells.every((cell) => cell.trim() === '') || cells[0]?.startsWith('# '))
      return [];
    if (cells.length < width || cells.slice(columns.length).some((cell) => cell.trim() !== ''))
      throw refuse(index, `it has ${cells.length} cells, but the header has ${columns.length}`);
    const damaged = [row.fqcn, row.method, row.tags, row.display_name].find((cell) => cell?.includes('\ufffd'));
    if (damaged)
      damage.push(`${name}, row ${linesAbove + index + 1}: "${damaged}" ${NOT_UTF8}. Save the file as "CSV UTF-8".`);
    // A test's title may be empty, but then its row still has a count of lines.
    if (!row.method && (!row.fqcn || !row.loc || /^(sum|total)/i.test(row.fqcn)))
      throw refuse(index, 'it names no test');
    return [row];
  });
  return { columns, rows, damage: damage[0] };
}

/** Removes the apostrophe that keeps a cell from being a formula, as a spreadsheet may have done. */
function unguard(cell: string): string {
  return cell.replace(/(^|[;\t\n])'(?=[\s"]*[=+\-@＝＋－＠]|[\t\n])/g, '$1');
}
