import { findLocalChecks, type LocalChecks } from '../checks/local.ts';
import type { SourceFile } from '../languages/language.ts';
import { FRONT_ENDS } from '../languages/index.ts';
import type { SourceUnit } from '../model/source-unit.ts';
import type { Language } from '../model/test-case.ts';
import { memoize } from '../support/collections.ts';
import { LineIndex } from '../support/lines.ts';

/** The options that change what is learned from a file. */
export interface AnalysisSettings {
  testMarkers?: string[];
  assertions?: string[];
}

export interface ParsedFile {
  unit: SourceUnit;
  lines: LineIndex;
  checks: LocalChecks;
}

export const parserFor = memoize((language: Language) => FRONT_ENDS[language].loadParser());

export async function parseFile(
  source: SourceFile,
  language: Language,
  settings: AnalysisSettings,
): Promise<ParsedFile> {
  const unit = (await parserFor(language))(source, settings.testMarkers);
  const lines = new LineIndex(source.text);
  return {
    unit,
    lines,
    checks: findLocalChecks({ language, text: source.text, lines, unit }, settings.assertions ?? []),
  };
}
