import { join } from 'node:path';
import type { Options } from '../config/schema.ts';
import type { Atlas } from '../model/atlas.ts';
import { writeWhole } from '../support/files.ts';
import { sha256 } from '../support/text.ts';
import { withAllColumns } from './columns.ts';
import { renderCsv } from './csv.ts';
import { renderHtml } from './html/page.ts';
import { renderStoredReport } from './json.ts';
import { renderMarkdown } from './markdown.ts';
import { renderSarif } from './sarif.ts';

/** One file at a time, so that only one is in memory; the checksums last, so that they expose a run cut short. */
export function writeReportFiles(
  atlas: Atlas,
  options: Options,
  folder: string,
  warn: (message: string) => void,
): void {
  const hashes: [name: string, hash: string][] = [];
  const write = (extension: string, text: string): void => {
    const bytes = Buffer.from(text);
    writeWhole(join(folder, `methodatlas.${extension}`), bytes);
    hashes.push([`methodatlas.${extension}`, sha256(bytes)]);
  };
  // Without the mark, Excel reads UTF-8 as a legacy code page.
  write('csv', `\ufeff${renderCsv(atlas, withAllColumns(options))}`);
  write('sarif', renderSarif(atlas, options, warn));
  write('json', renderStoredReport(atlas));
  write('html', renderHtml(atlas));
  write('md', renderMarkdown(atlas, hashes));
  write('sha256', hashes.map(([name, hash]) => `${hash}  ${name}\n`).join(''));
}
