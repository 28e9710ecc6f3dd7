import { isUtf8 } from 'node:buffer';
import { LANGUAGES, type SourceFile, type TagIdiom } from '../languages/index.ts';
import type { Verdict } from '../model/classification.ts';
import { emptyFacts, type FileFacts, type TestFacts } from '../model/facts.ts';
import type { Language } from '../model/languages.ts';
import { TOO_DEEP } from '../model/limits.ts';
import type { Candidate, Subject } from '../model/test-unit.ts';
import { unique } from '../support/collections.ts';
import { applyEdits } from '../support/edits.ts';
import { describeError } from '../support/errors.ts';
import { decode, NOT_UTF8, sha256 } from '../support/text.ts';
import { type AnalysisSettings, frontEndOf, type ParsedFile, parseFile, subjectsOf } from './parse-file.ts';
import { shapeOf } from './shape.ts';

export interface Job {
  file: string;
  language: Language;
  /** Parse it even if it does not look like test code, because another file refers to it. */
  isWanted: boolean;
}

/** Gives a verdict for each of a file's tests. */
export type Judge = (subjects: readonly Subject[]) => Verdict[];

/** Everything that follows from one file's path and bytes. Workers run this too. */
export async function analyseFile(
  { file, language, isWanted }: Job,
  bytes: Uint8Array,
  settings: AnalysisSettings,
  judge: Judge | undefined,
): Promise<FileFacts> {
  const facts = emptyFacts(file, language);
  const source = { file, text: decode(bytes) };
  // UTF-16 without a byte order mark would otherwise pass as a file that has no tests.
  if (/^(?:[^\0]\0|\0[^\0]){8}/.test(source.text))
    return {
      ...facts,
      problem: { message: 'The file is not UTF-8 text. Save it as UTF-8, or as UTF-16 with a byte order mark.' },
    };
  const skimmed = isWanted ? undefined : LANGUAGES[language].skim(source, settings.testMarkers);
  if (skimmed) return { ...facts, skimmed };
  // A parser that cannot start is no fault of this file, and ends the scan.
  await frontEndOf(language);
  try {
    const parsed = factsOf(facts, source, await parseFile(source, language, settings), judge);
    return source.text.includes('\ufffd') && !isUtf8(bytes) ? withDamage(parsed, source.text) : parsed;
  } catch (error) {
    const message = describeError(error);
    const cause = message.startsWith('Maximum call stack') ? TOO_DEEP : message.replace(/\.? \(\d+:\d+\)$|\.$/, '');
    const line = (error as { loc?: { line: number } }).loc?.line;
    return withDamage({ ...facts, problem: { message: `The file could not be parsed: ${cause}.`, line } }, source.text);
  }
}

/** Such bytes do no harm in a comment or a body. In a name they garble it, or are a syntax error. */
function withDamage(facts: FileFacts, text: string): FileFacts {
  const garbled = facts.tests.find(({ fqcn, method, declaration }) =>
    JSON.stringify([fqcn, method, declaration]).includes('\ufffd'),
  );
  const line = garbled?.line ?? facts.problem?.line;
  const isDamaged = garbled ?? (line && text.split('\n')[line - 1]?.includes('\ufffd'));
  return isDamaged
    ? { ...facts, problem: { message: `A name or title ${NOT_UTF8}. Save the file as UTF-8.`, line } }
    : facts;
}

function factsOf(
  facts: FileFacts,
  { file, text }: SourceFile,
  parsed: ParsedFile,
  judge: Judge | undefined,
): FileFacts {
  const { unit, lines, checks, tags } = parsed;
  const verdicts = judge?.(subjectsOf(file, parsed));
  const containerAt = new Map<string, number>();
  const repeats = new Map<string, number>();

  const tests = unit.candidates.flatMap((candidate, index): TestFacts[] => {
    const { start, end, fqcn, method, declaration, container, body } = candidate;
    const analysis = checks.tests[index];
    if (!analysis) return [];
    const place = `${container.start} ${container.end}`;
    if (!containerAt.has(place)) {
      containerAt.set(place, facts.containers.length);
      facts.containers.push({
        start: container.start,
        end: container.end,
        hash: sha256(text.slice(container.start, container.end)),
      });
    }
    const identity = [file, fqcn, method, declaration.kind === 'call' ? '' : declaration.parameterTypes].join('\n');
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
        earlierHashes: earlierHashes(text, candidate, tags),
        bodyHash: sha256(text.slice(body.start, body.end).replace(/\s+/g, '')).slice(0, 16),
        shapeHash: sha256(shapeOf(body, candidate.scope)).slice(0, 16),
        rows: analysis.rows,
        cases: candidate.table?.cases,
        span: { start, end },
        container: containerAt.get(place) ?? 0,
        declaration,
        checks: analysis.checks,
        calls: analysis.calls,
        verdict: verdicts?.[index],
      },
    ];
  });
  const { types, imports, globalImports, wildcards, exports, runs, problem } = unit;
  const linked = { types, imports, globalImports, wildcards, exports, runs: runs && unique(runs) };
  return { ...facts, tests, helpers: checks.helpers, ...linked, problem };
}

const MOST_TAGS_UNDONE = 8;

/** Tags are added after those that are there, so each earlier state lacks some of the last. */
function earlierHashes(text: string, candidate: Candidate, idiom: TagIdiom): string[] | undefined {
  const { tags, hasName, erase } = idiom.written(text, candidate);
  if (tags.length === 0 && !hasName) return undefined;
  const kept = Array.from(tags.slice(-MOST_TAGS_UNDONE), (_, undone) => tags.length - undone).concat(0);
  const states = (hasName ? [false, true] : [false]).flatMap((withName) =>
    kept.map((count) => applyEdits(text, erase(tags.slice(count), withName), candidate)),
  );
  const earlier = unique(states.reverse()).filter((state) => state !== text.slice(candidate.start, candidate.end));
  return earlier.length > 0 ? earlier.reverse().map(sha256) : undefined;
}
