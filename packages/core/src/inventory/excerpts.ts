import { isDoubtful, isSecurity } from '../evidence/entry.ts';
import type { Entry } from '../model/atlas.ts';
import type { ListedGuard } from '../model/survey.ts';
import type { TestCase } from '../model/test-case.ts';
import { memoize } from '../support/collections.ts';
import { LineIndex } from '../support/lines.ts';
import { ProjectFiles } from '../support/project-files.ts';
import { sha256, shorten } from '../support/text.ts';

const LONGEST_WHOLE = 12_000;
const LONGEST_LINE = 400;
const FIRST_LINES = 40;
const AROUND_A_CHECK = 3;

/** A long test keeps its start and its checks. The other lines are left empty, so that numbers stay true. */
function abridged(source: string, { startLine, checks }: TestCase): string {
  if (source.length <= LONGEST_WHOLE) return source;
  const kept = new Set<number>();
  for (const { line } of checks)
    for (let near = -AROUND_A_CHECK; near <= AROUND_A_CHECK; near++) kept.add(line - startLine + near);
  const isKept = (at: number): boolean => at < FIRST_LINES || kept.has(at);
  return source
    .split('\n')
    .map((line, at) => (isKept(at) ? shorten(line, LONGEST_LINE) : isKept(at - 1) ? '⋮' : ''))
    .join('\n');
}

/** A larger report holds the source only of the tests that people will read. */
const MOST_TESTS_WITH_SOURCE = 5000;
const LINES_AROUND_GUARD = { above: 3, below: 5 };

export function withGuardExcerpts(root: string, guards: readonly ListedGuard[]): ListedGuard[] {
  const project = new ProjectFiles(root);
  const linesOf = memoize((file: string) => project.read(file).split('\n'));
  return guards.map((guard) => {
    const startLine = Math.max(1, guard.line - LINES_AROUND_GUARD.above);
    const lines = linesOf(guard.file).slice(startLine - 1, guard.line + LINES_AROUND_GUARD.below);
    return { ...guard, excerpt: { startLine, source: lines.map((line) => shorten(line, 200)).join('\n') } };
  });
}

/** Adds tests' source, as long as it is still the source that was analysed. */
export function withExcerpts(root: string, entries: Entry[], isReport: boolean): Entry[] {
  const takesAll = isReport && entries.length <= MOST_TESTS_WITH_SOURCE;
  const project = new ProjectFiles(root);
  let current: { file: string; text: string; lines: LineIndex } | undefined;
  return entries.map((entry) => {
    if (!(takesAll || isSecurity(entry) || isDoubtful(entry) || entry.decidedAt) || entry.test.knownFrom) return entry;
    const { file, startLine, startColumn, endLine, endColumn, testHash } = entry.test;
    if (current?.file !== file) {
      const text = project.read(file);
      current = { file, text, lines: new LineIndex(text) };
    }
    const { text, lines } = current;
    const start = lines.offset(startLine, startColumn);
    const own = text.slice(start, lines.offset(endLine, endColumn));
    if (sha256(own) !== testHash) return entry;
    const indent = /^\s*/.exec(text.slice(lines.offset(startLine, 1), start))?.[0] ?? '';
    return { ...entry, source: abridged(indent + own, entry.test) };
  });
}
