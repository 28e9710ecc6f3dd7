import { isDoubtful, isSecurity } from '../evidence/entry.ts';
import type { Entry } from '../model/atlas.ts';
import type { TestCase } from '../model/test-case.ts';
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

/** Adds the source of security tests and of those to review, as long as it is still the source that was analysed. */
export function withExcerpts(root: string, entries: Entry[]): Entry[] {
  const project = new ProjectFiles(root);
  let current: { file: string; text: string; lines: LineIndex } | undefined;
  return entries.map((entry) => {
    if (!(isSecurity(entry) || isDoubtful(entry)) || entry.test.knownFrom) return entry;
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
