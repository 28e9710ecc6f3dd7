import { classifyOffline } from '../classify/builtin/classify.ts';
import type { SourceFile } from '../languages/language.ts';
import { FRONT_ENDS } from '../languages/index.ts';
import { emptyFacts, type FileFacts, type TestFacts } from '../model/facts.ts';
import { TOO_DEEP } from '../model/limits.ts';
import type { Language } from '../model/test-case.ts';
import { unique } from '../support/collections.ts';
import { describeError } from '../support/errors.ts';
import { decode, sha256 } from '../support/text.ts';
import { type AnalysisSettings, type ParsedFile, parseFile, parserFor } from './parse-file.ts';

export interface Job {
  file: string;
  language: Language;
  bytes: Uint8Array;
  /** Parse it even if it does not look like test code, because another file refers to it. */
  isWanted: boolean;
}

/** Everything that follows from one file's path and bytes. Workers run this too. */
export async function analyseFile(
  { file, language, bytes, isWanted }: Job,
  settings: AnalysisSettings,
): Promise<FileFacts> {
  const facts = emptyFacts(file, language);
  const source = { file, text: decode(bytes) };
  // UTF-16 without a byte order mark would otherwise pass as a file that has no tests.
  if (/^(?:[^\0]\0|\0[^\0]){8}/.test(source.text))
    return {
      ...facts,
      problem: { message: 'The file is not UTF-8 text. Save it as UTF-8, or as UTF-16 with a byte order mark.' },
    };
  const skimmed = isWanted ? undefined : FRONT_ENDS[language].skim(source, settings.testMarkers);
  if (skimmed) return { ...facts, skimmed };
  // A parser that cannot start is no fault of this file, and ends the scan.
  await parserFor(language);
  try {
    return factsOf(facts, source, await parseFile(source, language, settings));
  } catch (error) {
    const message = describeError(error);
    const cause = message.startsWith('Maximum call stack') ? TOO_DEEP : message.replace(/\.? \(\d+:\d+\)$|\.$/, '');
    const line = (error as { loc?: { line: number } }).loc?.line;
    return { ...emptyFacts(file, language), problem: { message: `The file could not be parsed: ${cause}.`, line } };
  }
}

function factsOf(facts: FileFacts, { file, text }: SourceFile, { unit, lines, checks }: ParsedFile): FileFacts {
  const containerAt = new Map<number, number>();
  const repeats = new Map<string, number>();

  const tests = unit.candidates.flatMap((candidate, index): TestFacts[] => {
    const { start, end, fqcn, method, declaration, container, body } = candidate;
    const analysis = checks.tests[index];
    if (!analysis) return [];
    if (!containerAt.has(container.start)) {
      containerAt.set(container.start, facts.containers.length);
      facts.containers.push({
        start: container.start,
        end: container.end,
        hash: sha256(text.slice(container.start, container.end)),
      });
    }
    const identity = [file, fqcn, method, 'parameterTypes' in declaration ? declaration.parameterTypes : ''].join('\n');
    const repeat = repeats.get(identity) ?? 0;
    repeats.set(identity, repeat + 1);
    return [
      {
        id: sha256(`${identity}\n${repeat}`).slice(0, 20),
        fqcn,
        method,
        line: lines.line(candidate.nameStart),
        startLine: lines.line(start),
        startColumn: lines.column(start),
        endLine: lines.line(end),
        endColumn: lines.column(end),
        testHash: sha256(text.slice(start, end)),
        bodyHash: sha256(text.slice(body.start, body.end).replace(/\s+/g, '')).slice(0, 16),
        span: { start, end },
        container: containerAt.get(container.start) ?? 0,
        declaration,
        checks: analysis.checks,
        calls: analysis.calls,
        offline: classifyOffline({ file, candidate, checkSpans: analysis.spans, helpers: analysis.helpers }),
      },
    ];
  });
  const { types, wildcards, exports, runs, problem } = unit;
  return { ...facts, tests, helpers: checks.helpers, types, wildcards, exports, runs: runs && unique(runs), problem };
}
