import { findLocalChecks, type LocalChecks, type OwnNames } from '../checks/local.ts';
import { functionNamesIn } from '../config/java-tool.ts';
import { LANGUAGES, type SourceFile, type TagIdiom } from '../languages/index.ts';
import type { SourceUnit } from '../model/source-unit.ts';
import type { Language } from '../model/test-case.ts';
import { memoize } from '../support/collections.ts';
import { LineIndex } from '../support/lines.ts';

/** The options that change what is learned from a file. */
export interface AnalysisSettings extends OwnNames {
  testMarkers?: string[];
  properties?: string[];
  /** The classifier judges each test while its syntax tree is there. */
  judgesTrees?: boolean;
}

export interface ParsedFile {
  unit: SourceUnit;
  lines: LineIndex;
  checks: LocalChecks;
  tags: TagIdiom;
}

export const markersFor = (language: Language, { testMarkers, properties }: AnalysisSettings): string[] | undefined =>
  (LANGUAGES[language].marksByFunction && functionNamesIn(properties)) ?? testMarkers;

export const frontEndOf = memoize((language: Language) => LANGUAGES[language].loadFrontEnd());

export async function parseFile(
  source: SourceFile,
  language: Language,
  settings: AnalysisSettings,
): Promise<ParsedFile> {
  const { parse, checks: rules, tags } = await frontEndOf(language);
  const unit = parse(source, markersFor(language, settings));
  const lines = new LineIndex(source.text);
  return {
    unit,
    lines,
    tags,
    checks: findLocalChecks({ rules, text: source.text, lines, unit }, settings),
  };
}
