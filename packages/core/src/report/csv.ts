import Papa from 'papaparse';
import type { Options } from '../config/schema.ts';
import type { Atlas } from '../model/atlas.ts';
import { slicesOf } from '../support/collections.ts';
import { cellText, metadataLines, tableOf } from './columns.ts';

/** Where a spreadsheet may start a cell: under some locales also after a semicolon, a tab or a line end. */
const FORMULA_START = /(^|[;\t\n])(?=[ "]*[=+\-@＝＋－＠])|^(?=[\t\n])/g;
const CONTROL = /[^\P{Cc}\t\n]/gu;
const MAY_NEED_CARE = /[=+\-@＝＋－＠\p{Cc}]/u;

function guardCell(text: string): string {
  if (!MAY_NEED_CARE.test(text)) return text;
  // Control characters are spelled out, as the CSV also goes to terminals.
  const visible = text.replace(CONTROL, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
  return visible.replace(FORMULA_START, "$1'");
}

export function* csvPieces(atlas: Atlas, options: Options): Generator<string> {
  const { columns, entries, rowOf } = tableOf(atlas, options);
  yield `${metadataLines(atlas, options)}${columns.map(({ name }) => name).join()}\n`;
  for (const slice of slicesOf(entries)) {
    // The library passes over a null at once, and about a third of all cells are empty.
    const cells = slice.map((entry) =>
      rowOf(entry).map((value, index) => guardCell(cellText(value, columns[index])) || null),
    );
    yield `${Papa.unparse(cells, { newline: '\n' })}\n`;
  }
}

export function renderCsv(atlas: Atlas, options: Options): string {
  return [...csvPieces(atlas, options)].join('');
}

export const csvText = (rows: readonly string[][]): string =>
  `${Papa.unparse(
    rows.map((row) => row.map(guardCell)),
    { newline: '\n' },
  )}\n`;
