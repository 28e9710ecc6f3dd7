import type { Options } from '../config/schema.ts';
import type { Atlas } from '../model/atlas.ts';
import { oneLine } from '../support/text.ts';
import { cellText, metadataLines, tableOf } from './columns.ts';

export function renderPlain(atlas: Atlas, options: Options): string {
  const { columns, entries, rowOf } = tableOf(atlas, options);
  const lines = entries.map(rowOf).map((row) => {
    const cells = columns.map(
      (column, index) => `${column.label && `${column.label}=`}${cellText(row[index], column) || '-'}`,
    );
    return `${oneLine(cells.join(', '))}\n`;
  });
  return metadataLines(atlas, options) + lines.join('');
}
