import type { Options } from '../config/schema.ts';
import type { Atlas } from '../model/atlas.ts';
import { tableOf } from './columns.ts';

/** One item a line, which is as easy to read and to diff as indented JSON at half the size. */
function itemLines(items: readonly unknown[]): string {
  return items.length === 0 ? '[]' : `[\n${items.map((item) => JSON.stringify(item)).join(',\n')}\n]`;
}

/** The scanner's flat array. */
export function renderJsonRows(atlas: Atlas, options: Options): string {
  const { columns, rows } = tableOf(atlas, options);
  return `${itemLines(rows.map((row) => Object.fromEntries(columns.map(({ name }, index) => [name, row[index] ?? null]))))}\n`;
}

/** `methodatlas.json`: the whole result. */
export function renderStoredReport(atlas: Atlas): string {
  const members = Object.entries(atlas).flatMap(([key, value]) =>
    value === undefined ? [] : `"${key}": ${Array.isArray(value) ? itemLines(value) : JSON.stringify(value)}`,
  );
  return `{\n${members.join(',\n')}\n}\n`;
}
