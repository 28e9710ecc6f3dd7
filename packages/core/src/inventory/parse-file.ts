import { findLocalChecks, type LocalChecks, type OwnNames } from '../checks/local.ts';
import { functionNamesIn } from '../config/java-tool.ts';
import { LANGUAGES, type SourceFile, type TagIdiom } from '../languages/index.ts';
import type { Language } from '../model/languages.ts';
import type { Subject, TestUnit } from '../model/test-unit.ts';
import { memoize } from '../support/collections.ts';
import { LineIndex } from '../support/lines.ts';

/** The options that change what is learned from a file. */
export interface AnalysisSettings extends OwnNames {
  testMarkers?: string[];
  properties?: string[];
  /** The classifier judges each test while its syntax tree is there. */
  judgesTrees?: boolean;
  /** The files are production code, and are read for guards in place of tests. */
  findsGuards?: true;
}

export interface ParsedFile {
  unit: TestUnit;
  lines: LineIndex;
  checks: LocalChecks;
  tags: TagIdiom;
}

export const markersFor = (language: Language, { testMarkers, properties }: AnalysisSettings): string[] | undefined =>
  (LANGUAGES[language].marksByFunction && functionNamesIn(properties)) ?? testMarkers;

/** All that reads a language's files. */
export const frontEndOf = memoize(async (language: Language) => {
  const [parse, reader] = await Promise.all([LANGUAGES[language].loadParser(), LANGUAGES[language].loadTestReader()]);
  const readTests = (source: SourceFile, markers: readonly string[] | undefined): TestUnit => {
    const module = parse(source);
    const unit = reader.read(module, source, markers);
    return { ...unit, problem: syntaxProblem(source.text, module.errorAt ?? unit.lostAt) };
  };
  return { ...reader, parse, readTests };
});

function syntaxProblem(text: string, errorAt: number | undefined): TestUnit['problem'] {
  if (errorAt === undefined) return undefined;
  return {
    message: 'The parser met a syntax error here, or syntax that it does not know, so tests near it may be missing.',
    line: new LineIndex(text).line(errorAt),
  };
}

export async function parseFile(
  source: SourceFile,
  language: Language,
  settings: AnalysisSettings,
): Promise<ParsedFile> {
  const { readTests, checks: rules, tags } = await frontEndOf(language);
  const unit = readTests(source, markersFor(language, settings));
  const lines = new LineIndex(source.text);
  return {
    unit,
    lines,
    tags,
    checks: findLocalChecks({ rules, text: source.text, lines, unit }, settings),
  };
}

/** What the built-in classifier gets, for each of the file's candidates. */
export function subjectsOf(file: string, { unit, checks }: ParsedFile): Subject[] {
  return unit.candidates.map((candidate, at) => {
    const { spans = [], helpers = [] } = checks.tests[at] ?? {};
    return { file, candidate, checkSpans: spans, helpers };
  });
}
