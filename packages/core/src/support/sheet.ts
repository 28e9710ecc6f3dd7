import Papa from 'papaparse';
import { UsageError } from './errors.ts';

export interface Sheet {
  /** In lower case, with `_` between words. */
  columns: string[];
  /** `number` is the one that a spreadsheet shows. */
  rows: { number: number; cells: Record<string, string> }[];
  headerNumber: number;
  refusal(number: number, cause: string): UsageError;
}

/** Reads CSV, also as a spreadsheet saves it. Lines above the one that `header` matches are passed over. */
export function readSheet(written: string, name: string, header: RegExp): Sheet | undefined {
  const text = written.replace(/^\ufeff/, '').replace(/\r\n?/g, '\n');
  const found = header.exec(text);
  if (!found) return undefined;
  const headerNumber = text.slice(0, found.index).split('\n').length;
  const delimiter = /[,;\t|]/.exec(found[0])?.[0] ?? ',';
  const { data, errors } = Papa.parse<string[]>(text.slice(found.index), { delimiter });
  const refusal: Sheet['refusal'] = (number, cause) => new UsageError(`${name}, row ${number}: ${cause}.`);
  const [error] = errors;
  if (error) throw refusal(headerNumber + (error.row ?? 0), error.message.toLowerCase());

  const columnOf = (cell: string): string =>
    cell
      .trim()
      .toLowerCase()
      .replace(/[\s-]+/g, '_');
  const columns = (data[0] ?? []).map(columnOf);
  const width = columns.findLastIndex(Boolean) + 1;
  const rows = data.flatMap((cells, index) => {
    const isHeader = cells.slice(0, 2).every((cell, at) => columnOf(cell) === columns[at]);
    if (isHeader || cells.every((cell) => cell.trim() === '') || cells[0]?.startsWith('# ')) return [];
    const number = headerNumber + index;
    if (cells.length < width || cells.slice(columns.length).some((cell) => cell.trim() !== ''))
      throw refusal(number, `it has ${cells.length} cells, but the header has ${columns.length}`);
    return {
      number,
      cells: Object.fromEntries(columns.map((column, at) => [column, unguard(cells[at] ?? '').trim()])),
    };
  });
  return { columns, rows, headerNumber, refusal };
}

/** Removes the apostrophe that keeps a cell from being a formula, as a spreadsheet may have done. */
function unguard(cell: string): string {
  return cell.replace(/(^|[;\t\n])'(?=[\s"]*[=+\-@＝＋－＠]|[\t\n])/g, '$1');
}
