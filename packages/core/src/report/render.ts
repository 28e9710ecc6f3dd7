import type { Options, OutputMode } from '../config/schema.ts';
import type { Atlas } from '../model/atlas.ts';
import { renderAnnotations } from './annotations.ts';
import { renderCsv } from './csv.ts';
import { renderJsonRows } from './json.ts';
import { renderPlain } from './plain.ts';
import { renderSarif } from './sarif.ts';

const RENDERERS: Record<OutputMode, typeof renderSarif> = {
  csv: renderCsv,
  plain: renderPlain,
  json: renderJsonRows,
  sarif: renderSarif,
  'github-annotations': renderAnnotations,
};

/** What goes to standard output. */
export function renderOutput(atlas: Atlas, options: Options, warn?: (message: string) => void): string {
  return RENDERERS[options.outputMode ?? 'csv'](atlas, options, warn);
}
