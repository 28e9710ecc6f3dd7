import type { Options } from '../config/schema.ts';
import type { Atlas } from '../model/atlas.ts';
import { slicesOf } from '../support/collections.ts';
import { tableOf } from './columns.ts';

/** One item a line, which is as easy to read and to diff as indented JSON at half the size. */
function* itemLines(items: readonly unknown[]): Generator<string> {
  let before = '[\n';
  for (const slice of slicesOf(items)) {
    yield before + slice.map((item) => JSON.stringify(item)).join(',\n');
    before = ',\n';
  }
  yield items.length === 0 ? '[]' : '\n]';
}

/** The scanner's flat array. */
export function renderJsonRows(atlas: Atlas, options: Options): string {
  const { columns, entries, rowOf } = tableOf(atlas, options);
  const items = entries
    .map(rowOf)
    .map((row) => Object.fromEntries(columns.map(({ name }, index) => [name, row[index] ?? null])));
  return [...itemLines(items), '\n'].join('');
}

/** `methodatlas.json`: the whole result. */
export function* storedReportPieces(atlas: Atlas): Generator<string> {
  let before = '{\n';
  for (const [key, value] of Object.entries(atlas)) {
    if (value === undefined) continue;
    yield `${before}"${key}": `;
    yield* Array.isArray(value) ? itemLines(value) : [JSON.stringify(value)];
    before = ',\n';
  }
  yield '\n}\n';
}
