import Papa from 'papaparse';
import type { Options } from '../config/schema.ts';
import type { Atlas } from '../model/atlas.ts';
import { cellText, metadataLines, tableOf } from './columns.ts';

/** Where a spreadsheet may start a cell: under some locales also after a semicolon, a tab or a line end. */
const FORMULA_START = /(^|[;\t\n])(?=[ "]*[=+\-@＝＋－＠])|^(?=[\t\n])/g;
const CONTROL = /[^\P{Cc}\t\n]/gu;
const MAY_NEED_CARE = /[=+\-@＝＋－＠\p{Cc}]/u;

export function guardCell(text: string): string {
  if (!MAY_NEED_CARE.test(text)) return text;
  // Control characters are spelled out, as the CSV also goes to terminals.
  const visible = text.replace(CONTROL, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
  return visible.replace(FORMULA_START, "$1'");
}

export function renderCsv(atlas: Atlas, options: Options): string {
  const { columns, rows } = tableOf(atlas, options);
  const cells = rows.map((row) => row.map((value, index) => guardCell(cellText(value, columns[index]))));
  return `${metadataLines(atlas, options)}${Papa.unparse([columns.map(({ name }) => name), ...cells], { newline: '\n' })}\n`;
}
