import { createHash } from 'node:crypto';
import { join } from 'node:path';
import type { Options } from '../config/schema.ts';
import { guardRows } from '../evidence/survey.ts';
import { nameOf } from '../languages/index.ts';
import type { Atlas } from '../model/atlas.ts';
import { writeWhole } from '../support/files.ts';
import { withAllColumns } from './columns.ts';
import { csvPieces, csvText } from './csv.ts';
import { guardsTable } from './guards.ts';
import { htmlPieces } from './html/page.ts';
import { storedReportPieces } from './json.ts';
import { renderMarkdown } from './markdown.ts';
import { matrixTable } from './matrix.ts';
import { renderSarif } from './sarif.ts';

export const CHECKSUMS = 'methodatlas.sha256';

export function writeReportFiles(
  atlas: Atlas,
  options: Options,
  folder: string,
  warn: (message: string) => void,
): void {
  const save = (name: string, pieces: Generator<Buffer>): void => {
    writeWhole(join(folder, name), pieces);
  };
  renderReportFiles(atlas, options, save, warn);
}

/** Piece by piece, so that little is in memory; the checksums last, so that they expose a run cut short. */
export function renderReportFiles(
  atlas: Atlas,
  options: Options,
  save: (name: string, pieces: Generator<Buffer>) => unknown,
  warn?: (message: string) => void,
): void {
  const hashes: [name: string, hash: string][] = [];
  const write = (ending: string, ...parts: (Iterable<string> & object)[]): void => {
    const hash = createHash('sha256');
    function* hashed(): Generator<Buffer> {
      for (const part of parts)
        for (const piece of part) {
          const bytes = Buffer.from(piece);
          hash.update(bytes);
          yield bytes;
        }
    }
    save(`methodatlas${ending}`, hashed());
    hashes.push([`methodatlas${ending}`, hash.digest('hex')]);
  };
  // Without the mark, Excel reads UTF-8 as a legacy code page.
  write('.csv', ['\ufeff'], csvPieces(atlas, withAllColumns(options)));
  write('.sarif', [renderSarif(atlas, options, warn)]);
  write('.json', storedReportPieces(atlas));
  write('.html', htmlPieces(atlas));
  write('-controls.csv', ['\ufeff', csvText(matrixTable(atlas))]);
  const tests = new Map(atlas.entries.map(({ test }) => [test.id, test]));
  const testName = (id: string): string => {
    const test = tests.get(id);
    return test ? nameOf(test) : id;
  };
  write('-guards.csv', ['\ufeff', csvText(guardsTable(guardRows(atlas), testName))]);
  write('.md', [renderMarkdown(atlas, hashes)]);
  write(
    '.sha256',
    hashes.map(([name, hash]) => `${hash}  ${name}\n`),
  );
}
